package dev.skipstone.io.remote;

import static dev.skipstone.io.remote.FaultyRelay.LOST_ANSWER;
import static dev.skipstone.io.remote.FaultyRelay.NONE;
import static dev.skipstone.io.remote.FaultyRelay.RESET;
import static dev.skipstone.io.remote.FaultyRelay.SHORT_BODY;
import static dev.skipstone.io.remote.FaultyRelay.STALL;
import static dev.skipstone.io.remote.FaultyRelay.THROTTLE;
import static dev.skipstone.io.remote.FaultyRelay.error;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.remote.FaultyRelay.Fault;
import dev.skipstone.io.settings.Setting;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.storage.StorageContract;
import dev.skipstone.io.storage.StorageProvider;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an adapter must do besides the storage contract, seen through a faulty relay. */
public abstract class ObjectStoreContract extends StorageContract {
  protected final FaultyRelay relay;
  private final String timeoutSetting;

  protected ObjectStoreContract(int serverPort, String timeoutSetting) {
    this.relay = new FaultyRelay(serverPort);
    this.timeoutSetting = timeoutSetting;
  }

  /** The options of a connection that reaches the store through the relay. */
  protected abstract Map<String, String> options();

  /**
   * Whether the store says why it refuses to describe an object, which S3's bodiless HEAD cannot.
   */
  protected boolean explainsRefusedLookUps() {
    return true;
  }

  @Override
  protected Settings settings() {
    return Settings.defaults().with(options());
  }

  @AfterEach
  protected void closeRelay() throws IOException {
    relay.close();
  }

  protected void injectOnce(String requestPattern, Fault... inTurn) {
    Queue<Fault> left = new ConcurrentLinkedQueue<>(List.of(inTurn));
    relay.inject(
        request ->
            request.matches(requestPattern) ? Objects.requireNonNullElse(left.poll(), NONE) : NONE);
  }

  @Test
  protected void aReadResumesAfterEveryFaultAndCountsEachRequest() {
    byte[] bytes = noise(300_000);
    FileInfo file = write("a", bytes, true);
    Context impatient = new Context(settings().with(timeoutSetting, "1"));
    injectOnce("GET.*", THROTTLE, RESET, SHORT_BODY, STALL);
    relay.takeRequests();
    try (InputFile input = Storage.of(impatient).open(file)) {
      assertThat(input.read(0, bytes.length)).isEqualTo(bytes);
    }
    assertThat(impatient.io().requests())
        .as("the SDK adds none")
        .isGreaterThanOrEqualTo(5)
        .isEqualTo(relay.takeRequests().size());
    assertThat(impatient.io().bytesRead()).isEqualTo(bytes.length);
  }

  @Test
  protected void aBrokenListingIsNeverAShortOne() {
    IntStream.range(0, 7).forEach(i -> write("f" + i, "x"));
    Fault noBody =
        (server, client) ->
            client
                .getOutputStream()
                .write(
                    "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"
                        .getBytes(StandardCharsets.US_ASCII));
    injectOnce("GET.*", SHORT_BODY, THROTTLE, noBody, RESET);
    assertThat(storage.list(root, "")).hasSize(7);
    assertThat(storage.walk(root)).hasSize(7);
  }

  @Test
  protected void aFileIsReadInOneVersion() {
    FileInfo listed = write("a", noise(1 << 20), true);
    try (InputFile pinned = storage.open(listed);
        InputFile fromLog =
            Storage.of(new Context(settings()))
                .open(new FileInfo(listed.path(), listed.size(), 0, ""))) {
      fromLog.read(0, 10);
      write("a", new byte[1 << 20], true);
      assertFails(ErrorCode.CORRUPT_FILE, () -> pinned.read(0, 10), listed.path(), "overwritten");
      assertFails(
          ErrorCode.CORRUPT_FILE, () -> fromLog.read(900_000, 10), listed.path(), "overwritten");
    }
  }

  @Test
  protected void theDiskTierServesANewRuntimeUntilTheObjectChanges(@TempDir Path cache) {
    Settings cached = settings().with("cache_directory", cache.toString());
    byte[] bytes = noise(1 << 20);
    FileInfo listed = write("a", bytes, true);
    FileInfo logged = new FileInfo(listed.path(), listed.size(), 7, "");
    assertThat(readInNewRuntime(logged, cached)).isEqualTo(bytes);
    relay.takeRequests();
    assertThat(readInNewRuntime(logged, cached)).isEqualTo(bytes);
    assertThat(readInNewRuntime(listed, cached)).isEqualTo(bytes);
    assertThat(DiskTier.usage(new Context(cached))).isEqualTo(Map.of(listed.path(), 1L << 20));
    assertThat(relay.takeRequests()).isEmpty();

    assertThat(readInNewRuntime(new FileInfo(listed.path(), listed.size(), 8, ""), cached))
        .isEqualTo(bytes);
    assertThat(relay.takeRequests()).as("one byte shows the version").hasSize(1);
    assertThat(readInNewRuntime(write("a", new byte[1 << 20], true), cached)).containsOnly(0);
  }

  protected static byte[] readInNewRuntime(FileInfo file, Settings settings) {
    try (SkipstoneRuntime runtime = SkipstoneRuntime.builder().build();
        InputFile input = Storage.of(new Context(settings, runtime)).open(file)) {
      return input.read(0, (int) file.size());
    }
  }

  @Test
  protected void aWriteWhoseAnswerIsLostHasWonOnlyIfItDid() {
    write("first", noise(1), false); // The check of conditional writes is now behind us.
    injectOnce("(PUT|POST).*", LOST_ANSWER);
    assertThat(write("small", noise(10), false).version())
        .isEqualTo(storage.find(root + "/small").version());
    injectOnce("(PUT|POST).*", LOST_ANSWER);
    assertFails(ErrorCode.ALREADY_EXISTS, () -> write("small", noise(10), false), "small");
  }

  @Test
  protected void aLargeWriteSurvivesTheLossOfEveryOtherAnswer() {
    write("first", noise(1), false);
    for (int size : new int[] {16 << 20, (16 << 20) + 1001}) {
      AtomicInteger count = new AtomicInteger();
      relay.inject(
          request ->
              request.startsWith("PUT") && count.getAndIncrement() % 2 == 0 ? LOST_ANSWER : NONE);
      byte[] bytes = noise(size);
      try (InputFile input = storage.open(write("large" + size, bytes, false))) {
        assertThat(Arrays.equals(input.read(0, size), bytes)).isTrue();
      }
    }
  }

  @Test
  protected void aDenialIsNotAbsence() {
    relay.inject(request -> error(403, "AccessDenied", ""));
    assertFails(ErrorCode.ACCESS_DENIED, () -> storage.find(root + "/a"), root + "/a", "denied");
    assertFails(ErrorCode.ACCESS_DENIED, () -> storage.readAll(root + "/a"), root + "/a", "denied");
    assertFails(ErrorCode.ACCESS_DENIED, () -> storage.walk(root), root, "denied");
    assertFails(ErrorCode.ACCESS_DENIED, () -> write("a", "x"), root + "/a", "denied");
    assertThat(relay.takeRequests()).hasSize(explainsRefusedLookUps() ? 4 : 5);
  }

  @Test
  protected void aMissingBucketIsNotAnEmptyOne() {
    String elsewhere = root.replaceFirst("://", "://no-");
    if (explainsRefusedLookUps()) {
      assertFails(
          ErrorCode.NOT_FOUND, () -> storage.find(elsewhere + "/a"), elsewhere, "there is no");
    }
    assertFails(
        ErrorCode.NOT_FOUND, () -> storage.readAll(elsewhere + "/a"), elsewhere, "there is no");
    assertFails(ErrorCode.NOT_FOUND, () -> storage.walk(elsewhere), elsewhere, "there is no");
  }

  /** For a test that loads a provider where its SDK cannot be found. */
  protected static void assertLoadsWithout(
      Class<? extends StorageProvider> provider, String sdkPackage) throws Exception {
    ClassLoader withoutSdk =
        new ClassLoader(provider.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            assertThat(name).doesNotStartWith(sdkPackage);
            if (!name.startsWith(provider.getPackageName())) {
              return super.loadClass(name, resolve);
            }
            try (InputStream code = getResourceAsStream(name.replace('.', '/') + ".class")) {
              byte[] bytes = code.readAllBytes();
              return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    StorageProvider loaded =
        (StorageProvider) withoutSdk.loadClass(provider.getName()).getConstructor().newInstance();
    assertThat(loaded.settings())
        .isNotEmpty()
        .noneMatch(setting -> setting.access() == Setting.Access.OPEN);
  }
}
