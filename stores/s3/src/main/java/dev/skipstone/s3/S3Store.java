package dev.skipstone.s3;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.remote.AccountStore;
import dev.skipstone.io.remote.Http;
import dev.skipstone.io.remote.ObjectPath;
import dev.skipstone.io.remote.ObjectStore;
import dev.skipstone.io.remote.TransientFailure;
import dev.skipstone.io.storage.ByteRange;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** S3's requests for one account. */
final class S3Store extends AccountStore {
  private static final String WRITE_ID = "skipstone-write-id";

  private final S3Client client;
  private final boolean isRequesterPaying;
  private final String service;
  private final IdentityProvider<? extends AwsCredentialsIdentity> keys;

  private S3Store(AwsAccount account) {
    super(account, account.usesAws());
    S3ClientBuilder builder = account.configure(S3Client.builder());
    ClientOverrideConfiguration.Builder overrides = builder.overrideConfiguration().toBuilder();
    // The SDK must not retry unseen: it would hide requests, and turn a won commit into a lost one.
    overrides.retryStrategy(AwsRetryStrategy.doNotRetry());
    if (account.requesterPays()) {
      overrides.putHeader("x-amz-request-payer", "requester");
    }
    builder.overrideConfiguration(overrides.build());
    builder
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED);
    // Waiting for "100 Continue" would add a round trip to every write.
    builder.serviceConfiguration(configuration -> configuration.expectContinueEnabled(false));
    boolean isAws = account.usesAws();
    this.client = builder.forcePathStyle(!isAws).crossRegionAccessEnabled(isAws).build();
    closeWhenUnused(client::close);
    this.isRequesterPaying = account.requesterPays();
    // The SDK knows an endpoint from the environment or a profile. The region tells apart AWS's
    // partitions, each of which has its own buckets.
    S3ServiceClientConfiguration resolved = client.serviceClientConfiguration();
    this.keys = resolved.credentialsProvider();
    this.service =
        joined(
            "s3",
            resolved.endpointOverride().map(URI::toString).orElse(isAws ? "" : unidentified()),
            resolved.region().id());
  }

  static ObjectStore of(AwsAccount account) {
    try {
      return new S3Store(account);
    } catch (SdkException | IllegalArgumentException | IllegalStateException e) {
      throw ErrorCode.INVALID_ARGUMENT
          .error(
              "Cannot set up a client for S3: %s. Check the s3_ settings and the AWS profile.",
              e.getMessage())
          .causedBy(e);
    }
  }

  @Override
  public String service() {
    return service;
  }

  @Override
  public String credentials() {
    try {
      AwsCredentialsIdentity key = keys.resolveIdentity().join();
      return joined(
          key.accessKeyId(),
          key.secretAccessKey(),
          key instanceof AwsSessionCredentialsIdentity session ? session.sessionToken() : "",
          isRequesterPaying);
    } catch (RuntimeException e) {
      // Nothing is served to a key that never comes again, and the request then says what is wrong.
      return UUID.randomUUID().toString();
    }
  }

  @Override
  public @Nullable Stored head(ObjectPath path) {
    try {
      HeadObjectResponse found =
          client.headObject(request -> request.bucket(path.bucket()).key(path.key()));
      return new Stored(
          path.describe(path.key(), found.contentLength(), found.lastModified(), found.eTag()),
          found.metadata().get(WRITE_ID));
    } catch (SdkException e) {
      S3Errors.throwUnlessAbsent("read", path, S3Errors.isBareRefusal(e) ? withCause(path, e) : e);
      return null;
    }
  }

  /** The answer to a HEAD has no body, so a GET must ask why it was refused. */
  private SdkException withCause(ObjectPath path, SdkException bare) {
    try {
      client
          .getObject(request -> request.bucket(path.bucket()).key(path.key()).range("bytes=0-0"))
          .abort();
      return bare;
    } catch (SdkException e) {
      return S3Errors.isRefusal(e) ? e : bare;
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
    boolean canSkip = !after.isEmpty() && !isInDirectoryBucket(directory);
    var request =
        ListObjectsV2Request.builder()
            .bucket(directory.bucket())
            .prefix(directory.prefix())
            .delimiter(recursive ? null : "/")
            .startAfter(canSkip ? directory.prefix() + after : null)
            .continuationToken(token)
            .build();
    ListObjectsV2Response page = call("list", directory, () -> client.listObjectsV2(request));
    if (page.isTruncated() == null
        || (page.isTruncated() && page.nextContinuationToken() == null)) {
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
        page.isTruncated() ? page.nextContinuationToken() : null);
  }

  @Override
  public String put(Target target, byte[] bytes, int length) {
    ObjectPath path = target.path();
    var request =
        PutObjectRequest.builder()
            .bucket(path.bucket())
            .key(path.key())
            .metadata(Map.of(WRITE_ID, target.writeId()))
            .ifNoneMatch(condition(target))
            .contentMD5(checksum(path, bytes, length))
            .build();
    return call("write", path, () -> client.putObject(request, body(bytes, length))).eTag();
  }

  @Override
  public Upload startUpload(Target target) {
    ObjectPath path = target.path();
    String bucket = path.bucket();
    String key = path.key();
    var start =
        CreateMultipartUploadRequest.builder()
            .bucket(bucket)
            .key(key)
            .metadata(Map.of(WRITE_ID, target.writeId()))
            .build();
    String id = call("write", path, () -> client.createMultipartUpload(start)).uploadId();
    return new Upload() {
      @Override
      public String send(int number, byte[] bytes, int length) {
        var request =
            UploadPartRequest.builder()
                .bucket(bucket)
                .key(key)
                .uploadId(id)
                .partNumber(number)
                .contentMD5(checksum(path, bytes, length))
                .build();
        return call("write", path, () -> client.uploadPart(request, body(bytes, length))).eTag();
      }

      @Override
      public String complete(List<String> tags) {
        List<CompletedPart> parts =
            IntStream.range(0, tags.size())
                .mapToObj(i -> CompletedPart.builder().partNumber(i + 1).eTag(tags.get(i)).build())
                .toList();
        var request =
            CompleteMultipartUploadRequest.builder()
                .bucket(bucket)
                .key(key)
                .uploadId(id)
                .multipartUpload(upload -> upload.parts(parts))
                .ifNoneMatch(condition(target))
                .build();
        try {
          return client.completeMultipartUpload(request).eTag();
        } catch (SdkException e) {
          throw S3Errors.explainCompletion(path, e);
        }
      }

      @Override
      public boolean mayBeLost() {
        return true;
      }

      @Override
      public void abort() {
        var request =
            AbortMultipartUploadRequest.builder().bucket(bucket).key(key).uploadId(id).build();
        try {
          client.abortMultipartUpload(request);
        } catch (SdkException e) {
          S3Errors.throwUnlessAbsent("abort the upload of", path, e);
        }
      }
    };
  }

  @Override
  public void delete(ObjectPath path) {
    var request = DeleteObjectRequest.builder().bucket(path.bucket()).key(path.key()).build();
    call("delete", path, () -> client.deleteObject(request));
  }

  private static @Nullable String condition(Target target) {
    return target.overwrite() ? null : "*";
  }

  /**
   * Object Lock demands a checksum, and MD5 is the one that every compatible store knows. Directory
   * buckets have neither.
   */
  private static @Nullable String checksum(ObjectPath path, byte[] bytes, int length) {
    if (isInDirectoryBucket(path)) {
      return null;
    }
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      md5.update(bytes, 0, length);
      return Base64.getEncoder().encodeToString(md5.digest());
    } catch (NoSuchAlgorithmException e) {
      return null; // A JVM in FIPS mode can still write to other buckets.
    }
  }

  private static boolean isInDirectoryBucket(ObjectPath path) {
    return path.bucket().endsWith("--x-s3");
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
