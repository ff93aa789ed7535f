package dev.skipstone.flight;

import dev.skipstone.Skipstone;
import dev.skipstone.io.ErrorCode;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.Location;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Serves read-only SQL. Each client gets a {@linkplain Skipstone#fork fork} of one connection. */
public final class FlightSqlServer implements AutoCloseable {
  private static final int LARGEST_MESSAGE = 4 << 20;
  private static final long MOST_INBOUND_BYTES = 256 << 20;
  private static final int MOST_CALLS_OF_A_CLIENT = 64;

  /** A result pauses once this much waits for its reader. */
  private static final int MOST_UNREAD_BYTES = 4 << 20;

  private final BufferAllocator allocator = new RootAllocator();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "skipstone-flight");
            thread.setDaemon(true);
            return thread;
          });
  private final ClientSessions clients;
  private final FlightServer server;

  private FlightSqlServer(Skipstone origin, ServerOptions options) {
    this.clients = new ClientSessions(origin, options);
    String host = options.address().getHostAddress();
    ServerOptions.Tls tls = options.tls();
    Consumer<NettyServerBuilder> transport =
        netty ->
            netty
                .addTransportFilter(clients.tracker())
                .intercept(clients.identifier())
                .maxConcurrentCallsPerConnection(MOST_CALLS_OF_A_CLIENT)
                .keepAliveTime(2, TimeUnit.MINUTES)
                .permitKeepAliveTime(10, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true);
    FlightServer.Builder builder =
        FlightServer.builder(
                allocator.newChildAllocator("inbound", 0, MOST_INBOUND_BYTES),
                tls == null
                    ? Location.forGrpcInsecure(host, options.port())
                    : Location.forGrpcTls(host, options.port()),
                new SqlProducer(
                    clients, new StatementRunner(options, threads, allocator), allocator))
            .headerAuthenticator(new TokenCheck(options.token()))
            .executor(threads)
            .maxInboundMessageSize(LARGEST_MESSAGE)
            .backpressureThreshold(MOST_UNREAD_BYTES)
            .transportHint("grpc.builderConsumer", transport);
    try {
      if (tls != null) {
        builder.useTls(tls.certificate().toFile(), tls.key().toFile());
      }
      this.server = builder.build();
    } catch (IOException | RuntimeException e) {
      if (tls == null) {
        throw ErrorCode.INTERNAL
            .error("Cannot set up the server: %s. Please report this.", e)
            .causedBy(e);
      }
      throw ErrorCode.INVALID_ARGUMENT
          .error(
              "Cannot use %s and %s for TLS: %s. Give a PEM certificate chain, and an unencrypted PKCS #8 key.",
              tls.certificate(), tls.key(), e.getMessage())
          .causedBy(e);
    }
    try {
      server.start();
    } catch (IOException e) {
      server.shutdown();
      throw ErrorCode.IO
          .error(
              "Cannot listen on %s, port %d: %s. Choose another --port or --host.",
              host, options.port(), ExceptionUtils.getRootCause(e).getMessage())
          .causedBy(e);
    }
  }

  /** Clients start with the settings, names and attached catalogs of {@code origin}. */
  public static FlightSqlServer start(Skipstone origin, ServerOptions options) {
    return new FlightSqlServer(origin, options);
  }

  public int port() {
    return server.getPort();
  }

  /** Such as {@code grpc+tcp://127.0.0.1:32010}. */
  public URI uri() {
    return server.getLocation().getUri();
  }

  /** How many clients' statements have started and not ended. */
  public int runningStatements() {
    return clients.runningStatements();
  }

  int clientCount() {
    return clients.count();
  }

  long bytesInArrow() {
    return allocator.getAllocatedMemory();
  }

  void warmUp() {
    clients.warmUp();
  }

  void awaitClose() {
    try {
      server.awaitTermination();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Cancels what is running, and stops listening. */
  @Override
  public void close() {
    server.shutdown();
    clients.closeAll();
    try {
      server.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    threads.shutdown();
  }
}
