package dev.skipstone.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skipstone.cli.console.Console;
import dev.skipstone.cli.console.Script;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;

/** Uses what a new process commonly needs, in a working directory that the launcher throws away. */
public final class Training {
  private static final Duration WARM_UP = Duration.ofSeconds(3);

  private Training() {}

  public static boolean isWanted() {
    return Boolean.getBoolean("skipstone.training");
  }

  /** Returns the exit status. */
  public static int run(Console console) {
    // These come first in the SDK's chains, so it looks at none of the user's credentials.
    System.setProperty("aws.accessKeyId", "training");
    System.setProperty("aws.secretAccessKey", "training");
    System.setProperty("aws.region", "us-east-1");
    Script script = new Script(console, true);
    try (LoopbackBucket bucket = new LoopbackBucket(Path.of(""));
        InputStream sql = requireNonNull(Training.class.getResourceAsStream("training.sql"))) {
      console.connection().set("s3_endpoint", bucket.endpoint());
      script.run(new BufferedReader(new InputStreamReader(sql, UTF_8)), "training.sql");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    console.connection().warmUp(WARM_UP);
    return script.status();
  }
}
