package dev.skipstone.io.s3;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.skipstone.io.remote.Http;
import dev.skipstone.io.remote.ObjectPath;
import dev.skipstone.io.remote.ObjectStore;
import dev.skipstone.io.remote.TransientFailure;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.ByteRange;
import java.io.ByteArrayInputStream;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** S3's requests for one account. */
final class S3Store implements ObjectStore {
  private static final String WRITE_ID = "skipstone-write-id";
  private static final Cleaner CLEANER = Cleaner.create();
  private static final LoadingCache<AwsAccount, S3Store> STORES =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(32).build(S3Store::new);

  private final AwsAccount account;
  private final S3Client client;
  private final boolean isAws;
  private final @Nullable String payer;

  private S3Store(AwsAccount account) {
    this.account = account;
    this.payer = account.requesterPays() ? "requester" : null;
    this.isAws = account.usesAws();
    S3ClientBuilder builder = account.configure(S3Client.builder());
    // The SDK must not retry unseen: it would hide requests, and turn a won commit into a lost one.
    builder.overrideConfiguration(
        builder.overrideConfiguration().toBuilder()
            .retryStrategy(AwsRetryStrategy.doNotRetry())
            .build());
    builder
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED);
    // Waiting for "100 Continue" would add a round trip to every write.
    builder.serviceConfiguration(configuration -> configuration.expectContinueEnabled(false));
    this.client = builder.forcePathStyle(!isAws).crossRegionAccessEnabled(isAws).build();
    CLEANER.register(this, client::close); // A running statement may outlast the cache's entry.
  }

  static ObjectStore of(Settings settings) {
    return STORES.get(AwsAccount.of(settings));
  }

  @Override
  public Object identity() {
    return account;
  }

  @Override
  public boolean isKnownToHonourConditions() {
    return isAws;
  }

  @Override
  public @Nullable Stored head(ObjectPath path) {
    try {
      HeadObjectResponse found =
          client.headObject(
              request -> request.bucket(path.bucket()).key(path.key()).requestPayer(payer));
      return new Stored(
          path.describe(path.key(), found.contentLength(), found.lastModified(), found.eTag()),
          found.metadata().get(WRITE_ID));
    } catch (SdkException e) {
      S3Errors.throwUnlessAbsent("read", path, e);
      return null;
    }
  }

  @Override
  public @Nullable Body get(ObjectPath path, @Nullable ByteRange range, String version) {
    try {
      ResponseInputStream<GetObjectResponse> body =
          client.getObject(
              request ->
                  request
                      .bucket(path.bucket())
                      .key(path.key())
                      .requestPayer(payer)
                      .ifMatch(version.isEmpty() ? null : version)
                      .range(range == null ? null : Http.range(range)));
      long size =
          Http.objectSize(
              path,
              range,
              body.response().contentRange(),
              Objects.requireNonNullElse(body.response().contentLength(), -1L),
              body::abort);
      return new Body(
          body, size, Objects.requireNonNullElse(body.response().eTag(), ""), body::abort);
    } catch (SdkException e) {
      S3Errors.throwUnlessAbsent("read", path, e);
      return null;
    }
  }

  @Override
  public Page list(ObjectPath directory, String after, boolean recursive, @Nullable String token) {
    // Directory buckets neither sort their listings nor start them part-way.
    boolean canSkip = !after.isEmpty() && !directory.bucket().endsWith("--x-s3");
    ListObjectsV2Response page =
        call(
            "list",
            directory,
            () ->
                client.listObjectsV2(
                    request ->
                        request
                            .bucket(directory.bucket())
                            .prefix(directory.prefix())
                            .requestPayer(payer)
                            .delimiter(recursive ? null : "/")
                            .startAfter(canSkip ? directory.prefix() + after : null)
                            .continuationToken(token)));
    if (page.isTruncated() == null) {
      // The SDK takes a response without a body for an empty listing, which would hide commits.
      throw new TransientFailure("the listing was cut short", null);
    }
    return new Page(
        page.contents().stream()
            .map(
                object ->
                    directory.describe(
                        object.key(), object.size(), object.lastModified(), object.eTag()))
            .toList(),
        Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null);
  }

  @Override
  public String put(Target target, byte[] bytes, int length) {
    ObjectPath path = target.path();
    return call(
            "write",
            path,
            () ->
                client.putObject(
                    request ->
                        request
                            .bucket(path.bucket())
                            .key(path.key())
                            .requestPayer(payer)
                            .metadata(Map.of(WRITE_ID, target.writeId()))
                            .ifNoneMatch(target.overwrite() ? null : "*"),
                    body(bytes, length)))
        .eTag();
  }

  @Override
  public Upload startUpload(Target target) {
    ObjectPath path = target.path();
    String id =
        call(
                "write",
                path,
                () ->
                    client.createMultipartUpload(
                        request ->
                            request
                                .bucket(path.bucket())
                                .key(path.key())
                                .requestPayer(payer)
                                .metadata(Map.of(WRITE_ID, target.writeId()))))
            .uploadId();
    return new Upload() {
      @Override
      public String send(int number, byte[] bytes, int length) {
        return call(
                "write",
                path,
                () ->
                    client.uploadPart(
                        request ->
                            request
                                .bucket(path.bucket())
                                .key(path.key())
                                .requestPayer(payer)
                                .uploadId(id)
                                .partNumber(number),
                        body(bytes, length)))
            .eTag();
      }

      @Override
      public String complete(List<String> tags) {
        List<CompletedPart> parts =
            IntStream.range(0, tags.size())
                .mapToObj(i -> CompletedPart.builder().partNumber(i + 1).eTag(tags.get(i)).build())
                .toList();
        return call(
                "write",
                path,
                () ->
                    client.completeMultipartUpload(
                        request ->
                            request
                                .bucket(path.bucket())
                                .key(path.key())
                                .requestPayer(payer)
                                .uploadId(id)
                                .multipartUpload(upload -> upload.parts(parts))
                                .ifNoneMatch(target.overwrite() ? null : "*")))
            .eTag();
      }

      @Override
      public void abort() {
        call(
            "abort the upload of",
            path,
            () ->
                client.abortMultipartUpload(
                    request ->
                        request
                            .bucket(path.bucket())
                            .key(path.key())
                            .requestPayer(payer)
                            .uploadId(id)));
      }
    };
  }

  @Override
  public void delete(ObjectPath path) {
    call(
        "delete",
        path,
        () ->
            client.deleteObject(
                request -> request.bucket(path.bucket()).key(path.key()).requestPayer(payer)));
  }

  private static RequestBody body(byte[] bytes, int length) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
  }

  private static <T> T call(String action, ObjectPath path, Supplier<T> request) {
    try {
      return request.get();
    } catch (SdkException e) {
      throw S3Errors.explain(action, path, e);
    }
  }
}
