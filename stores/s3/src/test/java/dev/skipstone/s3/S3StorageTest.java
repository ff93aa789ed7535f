package dev.skipstone.s3;

import static dev.skipstone.io.remote.FaultyRelay.*;
import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.IoTasks;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.remote.DiskTier;
import dev.skipstone.io.remote.FaultyRelay;
import dev.skipstone.io.remote.ObjectStoreContract;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkGlobalTime;

class S3StorageTest extends ObjectStoreContract {
  private final String bucket = S3Server.newBucket();

  S3StorageTest() {
    super(S3Server.PORT, "s3_timeout");
  }

  @Override
  protected Map<String, String> options() {
    return S3Server.options(relay.port());
  }

  @Override
  protected boolean explainsRefusedLookUps() {
    return false;
  }

  @Override
  protected String newRoot() {
    return "s3://" + bucket + "/root";
  }

  @AfterEach
  @SuppressWarnings("deprecation")
  void leavesNoUpload() {
    SdkGlobalTime.setGlobalTimeOffset(0); // The SDK gives new clients the last skew that it saw.
    assertThat(S3Server.CLIENT.listMultipartUploads(request -> request.bucket(bucket)).uploads())
        .isEmpty();
  }

  @Test
  void theProviderLoadsNoSdkClass() throws Exception {
    assertLoadsWithout(S3Provider.class, "software.amazon");
  }

  @Test
  void theDiskTierServesOnlyWhatAConnectionMayRead(@TempDir Path cache) throws IOException {
    Settings owner = settings().with("cache_directory", cache.toString());
    FileInfo open = write("open/a", noise(1000), true);
    FileInfo closed = write("closed/a", noise(2000), true);
    readInNewRuntime(open, owner);
    readInNewRuntime(closed, owner);
    try (Stream<Path> files = Files.walk(cache)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(file + Files.readString(file, StandardCharsets.ISO_8859_1))
            .doesNotContain(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
      }
    }

    Settings guesser = owner.with("s3_secret_access_key", "not-the-secret");
    assertFails(ErrorCode.ACCESS_DENIED, () -> readInNewRuntime(open, guesser), open.path());
    Settings anonymous = owner.with("s3_anonymous", "true");
    assertFails(ErrorCode.ACCESS_DENIED, () -> readInNewRuntime(open, anonymous), open.path());
    assertThat(DiskTier.usage(new Context(guesser))).isEmpty();
    DiskTier.clear(new Context(guesser.with("read_only", "true")));
    Settings elsewhere = owner.with(S3Server.options(S3Server.PORT));
    assertThat(DiskTier.usage(new Context(elsewhere))).isEmpty();
    assertThat(DiskTier.usage(new Context(settings()))).isEmpty();

    relay.takeRequests();
    Settings confined =
        owner.with("allowed_roots", root + "/open," + cache).with("read_only", "true");
    assertThat(readInNewRuntime(open, confined)).isEqualTo(noise(1000));
    assertFails(ErrorCode.ACCESS_DENIED, () -> readInNewRuntime(closed, confined), "allowed_roots");
    assertFails(
        ErrorCode.ACCESS_DENIED,
        () -> Storage.of(new Context(confined)).readAll(cache + "/skipstone-cache-v1/salt"),
        "cache_directory");
    assertThat(DiskTier.usage(new Context(confined))).isEqualTo(Map.of(open.path(), 1000L));
    DiskTier.clear(new Context(confined));
    assertThat(DiskTier.usage(new Context(owner))).isEqualTo(Map.of(closed.path(), 2000L));
    assertThat(relay.takeRequests()).isEmpty();

    Path own = Files.writeString(cache.resolve("notes.txt"), "mine");
    DiskTier.clear(new Context(guesser));
    assertThat(DiskTier.usage(new Context(owner))).isEmpty();
    assertThat(own).hasContent("mine");
  }

  @Test
  void mergesNearRangesAndSplitsHugeOnes() {
    FileInfo large = write("large", noise(7 << 20), true);
    FileInfo small = write("small", noise(50_000), true);
    relay.takeRequests();
    try (InputFile input = storage.open(new FileInfo(large.path(), large.size(), 0, ""))) {
      List<ByteRange> ranges =
          List.of(new ByteRange(0, 10), new ByteRange(100_000, 10), new ByteRange(5 << 20, 10));
      input.prefetch(ranges);
      ranges.forEach(range -> input.read(range.offset(), 10));
    }
    assertThat(relay.takeRequests()).hasSize(2).allMatch(request -> request.startsWith("GET"));
    try (InputFile input = storage.open(large)) {
      input.read(0, 7 << 20);
    }
    assertThat(relay.takeRequests()).hasSize(2);
    try (InputFile input = storage.open(small)) {
      input.read(49_000, 10);
      input.read(0, 10);
    }
    assertThat(relay.takeRequests()).hasSize(1);
  }

  @Test
  void aListingAndAWholeReadSurviveEveryFault() {
    byte[] bytes = noise(300_000);
    FileInfo file = write("a", bytes, true);
    Context impatient = new Context(settings().with("s3_timeout", "0.5"));
    Fault noBody =
        (server, client) ->
            client
                .getOutputStream()
                .write(
                    "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"
                        .getBytes(StandardCharsets.US_ASCII));
    injectOnce("GET.*", SHORT_BODY, STALL, noBody, error(500, "InternalError", ""));
    assertThat(Storage.of(impatient).list(root, "")).hasSize(1);
    injectOnce("GET.*", SHORT_BODY);
    assertThat(storage.readAll(file.path())).isEqualTo(bytes);
  }

  @Test
  void anUploadWhoseLastAnswerIsLostHasWon() {
    injectOnce("POST.*uploadId.*", LOST_ANSWER);
    assertThat(write("large", noise(9 << 20), false).version())
        .isEqualTo(storage.find(root + "/large").version());
  }

  @Test
  void aFailedUploadIsAborted() {
    injectOnce("PUT.*partNumber=2.*", error(403, "AccessDenied", ""));
    assertFails(
        ErrorCode.ACCESS_DENIED, () -> write("large", noise(9 << 20), true), root + "/large");
    assertThat(relay.takeRequests()).last().asString().matches("DELETE.*uploadId.*");
  }

  @Test
  void aStoreThatIgnoresTheConditionIsRefused() {
    relay.inject(request -> IGNORE_CONDITION);
    assertFails(ErrorCode.UNSUPPORTED, () -> write("commit", noise(1), false), "If-None-Match");
    assertThat(storage.walk(root)).isEmpty();
  }

  @Test
  void listingsArePaged() {
    Storage direct = Storage.of(new Context(S3Server.settings(S3Server.options(S3Server.PORT))));
    IoTasks.map(
        IntStream.range(1000, 2010).boxed().toList(),
        number -> direct.create(root + "/" + number, true).commit(),
        context);
    assertThat(storage.list(root, "")).hasSize(1010).doesNotHaveDuplicates();
    assertThat(relay.takeRequests()).hasSize(2);
    assertThat(storage.list(root, "2005")).hasSize(5);
    assertThat(relay.takeRequests()).hasSize(1);
  }

  @Test
  void aListingThatBreaksOffIsNotTakenForAllFiles() {
    write("a", "x");
    String page = "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>";
    injectOnce(
        "GET.*",
        (server, client) ->
            client
                .getOutputStream()
                .write(
                    ("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: "
                            + page.length()
                            + "\r\n\r\n"
                            + page)
                        .getBytes(StandardCharsets.US_ASCII)));
    assertThat(storage.list(root, "")).hasSize(1);
  }

  @Test
  void chargesAreAcceptedOnlyOnRequest() {
    String path = write("a", "x").path();
    assertThat(relay.lastHead()).doesNotContain("x-amz-request-payer");
    // Not every test server knows the header, so the relay answers.
    relay.inject(request -> FaultyRelay.error(403, "AccessDenied", ""));
    assertFails(
        ErrorCode.ACCESS_DENIED,
        () -> Storage.of(new Context(settings().with("s3_requester_pays", "true"))).readAll(path),
        "access denied");
    assertThat(relay.lastHead())
        .contains("x-amz-request-payer: requester")
        .containsPattern("SignedHeaders=\\S*x-amz-request-payer");
  }

  @Test
  void anEndpointThatIsNoUrlIsExplained() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> Storage.of(new Context(settings().with("s3_endpoint", "http://["))).find(root),
        "s3_");
  }

  @Test
  void errorsNameTheObjectAndTheCause() {
    String path = write("a", "x").path();
    assertFails(
        ErrorCode.NOT_FOUND,
        () -> storage.readAll("s3://no-such-bucket/a"),
        "s3://no-such-bucket/a",
        "no bucket named");
    Storage wrong =
        Storage.of(new Context(settings().with("s3_secret_access_key", "wrong-secret")));
    assertFails(
        ErrorCode.ACCESS_DENIED, () -> wrong.readAll(path), path, "rejected the credentials");
    assertFails(ErrorCode.ACCESS_DENIED, () -> wrong.find(path), path);
    assertFails(
        ErrorCode.ACCESS_DENIED,
        () -> Storage.of(new Context(settings().with("s3_anonymous", "true"))).list(root, ""),
        root,
        "access denied");
    Settings none =
        settings()
            .with("s3_access_key_id", "")
            .with("s3_secret_access_key", "")
            .with("s3_profile", "absent");
    assertFails(
        ErrorCode.ACCESS_DENIED,
        () -> Storage.of(new Context(none)).readAll(path),
        path,
        "no AWS credentials");
    relay.inject(request -> error(301, "PermanentRedirect", "x-amz-bucket-region: eu-west-1\r\n"));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> storage.readAll(path),
        path,
        "Set s3_region to eu-west-1");
    relay.inject(request -> error(403, "InvalidObjectState", ""));
    assertFails(ErrorCode.IO, () -> storage.readAll(path), path, "archived");
    relay.inject(request -> THROTTLE);
    assertFails(ErrorCode.IO, () -> storage.readAll(path), path, "503 SlowDown", "8 attempts");
  }

  @Test
  void everyBodyCarriesTheChecksumThatObjectLockDemands() {
    List<String> heads = new CopyOnWriteArrayList<>();
    relay.inject(
        request -> {
          if (request.startsWith("PUT")) {
            heads.add(relay.lastHead());
          }
          return NONE;
        });
    write("small", noise(10), true);
    write("one-part", noise(8 << 20), true);
    assertThat(heads).hasSize(2).allMatch(head -> head.contains("Content-MD5: "));
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "SKIPSTONE_MINIO", matches = ".+")
  void writesToALockedBucket() {
    String locked = "locked-" + bucket;
    S3Server.CLIENT.createBucket(
        request -> request.bucket(locked).objectLockEnabledForBucket(true));
    S3Server.CLIENT.putObjectLockConfiguration(
        request ->
            request
                .bucket(locked)
                .objectLockConfiguration(
                    lock ->
                        lock.objectLockEnabled("Enabled")
                            .rule(
                                rule ->
                                    rule.defaultRetention(
                                        keep -> keep.mode("GOVERNANCE").days(1)))));
    for (int size : List.of(0, 10, 9 << 20)) {
      String path = "s3://" + locked + "/" + size;
      try (OutputFile out = storage.create(path, false)) {
        out.write(noise(size), 0, size);
        out.commit();
      }
      assertThat(storage.find(path).size()).isEqualTo(size);
    }
  }

  @Test
  void aConflictRestartsTheUpload() {
    Fault conflict = error(409, "ConditionalRequestConflict", "");
    byte[] bytes = noise((8 << 20) + 7);
    injectOnce("POST.*uploadId.*", conflict, error(404, "NoSuchUpload", ""));
    String path = write("large", bytes, false).path();
    assertThat(relay.takeRequests()).filteredOn(request -> request.endsWith("?uploads")).hasSize(3);
    assertThat(Arrays.equals(storage.readAll(path), bytes)).isTrue();

    injectOnce("POST.*uploadId.*", conflict);
    assertFails(ErrorCode.ALREADY_EXISTS, () -> write("large", bytes, false), path);
    relay.inject(request -> request.matches("POST.*uploadId.*") ? conflict : NONE);
    assertFails(ErrorCode.IO, () -> write("other", bytes, false), "409", "Run the statement again");
  }

  @Test
  void namesClockSkewAndAnExpiredTokenThoughAHeadHasNoBody() {
    String path = root + "/a";
    Map.of(
            error(403, "RequestTimeTooSkewed", ""), "clock skew",
            error(400, "ExpiredToken", ""), "token has expired",
            error(403, "", "Date: Mon, 01 Jan 2001 00:00:00 GMT\r\n"), "clock skew",
            error(403, "AccessDenied", "Date: Mon, 01 Jan 2001 00:00:00 GMT\r\n"), "access denied")
        .forEach(
            (fault, words) -> {
              relay.inject(request -> fault);
              assertFails(ErrorCode.ACCESS_DENIED, () -> storage.readAll(path), path, words);
              assertFails(ErrorCode.ACCESS_DENIED, () -> storage.find(path), path, words);
            });
  }
}
