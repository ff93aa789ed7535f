package dev.skipstone.flight;

import dev.skipstone.spi.Command;
import dev.skipstone.spi.Shell;
import dev.skipstone.spi.Usage;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.ParseException;

/** {@code skipstone serve}. */
public final class ServeCommand implements Command {
  private static final int DEFAULT_PORT = 32010;

  @Override
  public String name() {
    return "serve";
  }

  @Override
  public String summary() {
    return "Serve read-only SQL over Arrow Flight SQL";
  }

  @Override
  public Usage usage() {
    return new Usage(
            """
        [OPTION...] serve --allow ROOT [OPTION...]
        Clients need the token in SKIPSTONE_TOKEN. Without that, one is made and shown once.""")
        .option("--allow ROOT", "A directory or URL that clients may read; give one or more")
        .option("--port N", "The port, " + DEFAULT_PORT + " by default; 0 takes any free one")
        .option("--host ADDRESS", "The address, 127.0.0.1 by default; beyond loopback it needs TLS")
        .option("--tls-cert FILE", "The certificate chain, as PEM")
        .option("--tls-key FILE", "Its private key, as PKCS #8 PEM")
        .option(
            "--max-queries N",
            "The most statements that run at once, "
                + ServerOptions.DEFAULT_MOST_QUERIES
                + " by default")
        .option(
            "--idle-timeout SECONDS",
            "Drop handles and results unused for this long, "
                + ServerOptions.DEFAULT_IDLE_SECONDS
                + " by default")
        .option(
            "--timeout SECONDS", "Cancel statements that work for this long; by default, never");
  }

  @Override
  public int run(CommandLine line, Shell shell) throws ParseException {
    String given = System.getenv("SKIPSTONE_TOKEN");
    ServerOptions options = options(line, given == null ? newToken() : given);
    // gRPC would print a stack trace for every client that hangs up or fails its TLS handshake.
    Logger grpc = Logger.getLogger("io.grpc");
    grpc.setLevel(Level.OFF);
    try (FlightSqlServer server = FlightSqlServer.start(shell.connection(), options)) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      if (given == null) {
        shell.note("Token, shown only this once: " + options.token());
      }
      shell.note("Serving " + String.join(", ", options.roots()) + " read-only at " + server.uri());
      server.warmUp();
      server.awaitClose();
    } finally {
      java.lang.ref.Reference.reachabilityFence(grpc);
    }
    return 0;
  }

  static ServerOptions options(CommandLine line, String token) throws ParseException {
    if (!line.getArgList().isEmpty()) {
      throw new ParseException("Each root needs an --allow of its own");
    }
    if (line.hasOption("tls-cert") != line.hasOption("tls-key")) {
      throw new ParseException("Give both --tls-cert and --tls-key, or neither");
    }
    InetAddress address;
    try {
      address = InetAddress.getAllByName(line.getOptionValue("host", "127.0.0.1"))[0];
    } catch (UnknownHostException e) {
      throw new ParseException("There is no host named " + line.getOptionValue("host"));
    }
    return new ServerOptions(
        address,
        number(line, "port", DEFAULT_PORT, 0, 65_535),
        line.hasOption("allow") ? List.of(line.getOptionValues("allow")) : List.of(),
        token,
        line.hasOption("tls-cert")
            ? new ServerOptions.Tls(
                Path.of(line.getOptionValue("tls-cert")), Path.of(line.getOptionValue("tls-key")))
            : null,
        number(line, "max-queries", ServerOptions.DEFAULT_MOST_QUERIES, 1, 1000),
        Duration.ofSeconds(
            number(line, "idle-timeout", ServerOptions.DEFAULT_IDLE_SECONDS, 1, 1_000_000)),
        Duration.ofSeconds(number(line, "timeout", 0, 0, 1_000_000)));
  }

  private static int number(CommandLine line, String name, int fallback, int least, int most)
      throws ParseException {
    String text = line.getOptionValue(name, Integer.toString(fallback));
    if (!text.matches("\\d{1,9}")
        || Integer.parseInt(text) < least
        || Integer.parseInt(text) > most) {
      throw new ParseException("--" + name + " takes a whole number from " + least + " to " + most);
    }
    return Integer.parseInt(text);
  }

  private static String newToken() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
