package dev.skipstone.azure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.http.rest.Response;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlockBlobItem;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobCommitBlockListOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.skipstone.io.remote.AccountStore;
import dev.skipstone.io.remote.Http;
import dev.skipstone.io.remote.ObjectPath;
import dev.skipstone.io.storage.ByteRange;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The blob service's requests, which reach Data Lake accounts too. A blob's version is its ETag.
 */
final class AzureStore extends AccountStore {
  private static final String WRITE_ID = "skipstone_write_id";

  /**
   * An account with a hierarchical namespace shows each directory as an empty blob with this mark.
   */
  private static final String IS_FOLDER = "hdi_isfolder";

  private final AzureAccount account;
  private final LoadingCache<String, BlobServiceClient> services;

  AzureStore(AzureAccount account) {
    super(account, account.endpoint().isEmpty());
    this.account = account;
    ApacheTransport transport = new ApacheTransport(account.timeout());
    this.services =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(32)
            .build(url -> account.connect(url, transport));
    closeWhenUnused(transport::close);
  }

  @Override
  public String service() {
    return joined("azure", account.name(), account.endpoint());
  }

  @Override
  public String credentials() {
    boolean isAmbient =
        !account.anonymous()
            && (account.key() + account.sasToken() + account.accessToken()).isEmpty();
    return isAmbient
        ? unidentified()
        : joined(account.anonymous(), account.key(), account.sasToken(), account.accessToken());
  }

  @Override
  public @Nullable Stored head(ObjectPath path) {
    BlobProperties found =
        AzureErrors.callUnlessAbsent("read", path, () -> blob(path).getProperties());
    return found == null || isFolder(found.getMetadata())
        ? null
        : new Stored(
            path.describe(
                path.key(),
                found.getBlobSize(),
                found.getLastModified().toInstant(),
                unquoted(found.getETag())),
            found.getMetadata().get(WRITE_ID));
  }

  /**
   * Goes through the client's pipeline, since its download methods retry by themselves and give no
   * stream.
   */
  @Override
  public @Nullable Body get(ObjectPath path, @Nullable ByteRange range, String version) {
    BlockBlobClient blob = blob(path);
    HttpRequest request =
        new HttpRequest(HttpMethod.GET, blob.getBlobUrl())
            .setHeader(
                HttpHeaderName.fromString("x-ms-version"), AzureAccount.VERSION.getVersion());
    request.setHeader(HttpHeaderName.CONTENT_LENGTH, "0"); // The SDK's signer cannot do without it.
    if (range != null) {
      request.setHeader(HttpHeaderName.fromString("x-ms-range"), Http.range(range));
    }
    if (!version.isEmpty()) {
      request.setHeader(HttpHeaderName.IF_MATCH, '"' + version + '"');
    }
    ApacheTransport.Download download = new ApacheTransport.Download();
    HttpResponse response =
        AzureErrors.callUnlessAbsent(
            "read",
            path,
            () -> {
              HttpResponse answer = blob.getHttpPipeline().sendSync(request, download.asContext());
              if (answer.getStatusCode() == 412) {
                // A deleted blob fails the condition too. Asking tells which it is.
                blob.getProperties();
              }
              if (answer.getStatusCode() >= 300) {
                throw new HttpResponseException(answer);
              }
              return answer;
            });
    if (response == null
        || Boolean.parseBoolean(
            response.getHeaderValue(HttpHeaderName.fromString("x-ms-meta-" + IS_FOLDER)))) {
      download.abort.run();
      return null;
    }
    long length =
        Long.parseLong(
            requireNonNullElse(response.getHeaderValue(HttpHeaderName.CONTENT_LENGTH), "-1"));
    return new Body(
        download.bytes,
        Http.objectSize(
            path,
            range,
            response.getHeaderValue(HttpHeaderName.CONTENT_RANGE),
            length,
            download.abort),
        unquoted(response.getHeaderValue(HttpHeaderName.ETAG)),
        download.abort);
  }

  @Override
  public Page list(ObjectPath directory, String after, boolean recursive, @Nullable String token) {
    BlobContainerClient container = container(directory);
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(directory.prefix())
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    PagedResponse<BlobItem> page =
        AzureErrors.call(
            "list",
            directory,
            () -> {
              var pages =
                  recursive
                      ? container.listBlobs(options, null)
                      : container.listBlobsByHierarchy("/", options, null);
              return (token == null ? pages.iterableByPage() : pages.iterableByPage(token))
                  .iterator()
                  .next();
            });
    String next = page.getContinuationToken();
    return new Page(
        page.getValue().stream()
            .filter(item -> !Boolean.TRUE.equals(item.isPrefix()) && !isFolder(item.getMetadata()))
            .map(
                item ->
                    directory.describe(
                        item.getName(),
                        item.getProperties().getContentLength(),
                        item.getProperties().getLastModified().toInstant(),
                        unquoted(item.getProperties().getETag())))
            .toList(),
        next == null || next.isEmpty() ? null : next);
  }

  @Override
  public String put(Target target, byte[] bytes, int length) {
    BlockBlobSimpleUploadOptions options =
        new BlockBlobSimpleUploadOptions(body(bytes, length))
            .setMetadata(Map.of(WRITE_ID, target.writeId()))
            .setRequestConditions(conditions(target));
    return written(
        target, () -> blob(target.path()).uploadWithResponse(options, null, Context.NONE));
  }

  @Override
  public Upload startUpload(Target target) {
    BlockBlobClient blob = blob(target.path());
    return new Upload() {
      @Override
      public String send(int number, byte[] bytes, int length) {
        // Concurrent writers stage blocks in one place. Their ids must differ, and be of one
        // length.
        String id =
            Base64.getEncoder()
                .encodeToString(
                    String.format(Locale.ROOT, "%s-%05d", target.writeId(), number)
                        .getBytes(US_ASCII));
        return AzureErrors.call(
            "write",
            target.path(),
            () -> {
              blob.stageBlock(id, body(bytes, length));
              return id;
            });
      }

      @Override
      public String complete(List<String> blocks) {
        BlockBlobCommitBlockListOptions options =
            new BlockBlobCommitBlockListOptions(blocks)
                .setMetadata(Map.of(WRITE_ID, target.writeId()))
                .setRequestConditions(conditions(target));
        return written(target, () -> blob.commitBlockListWithResponse(options, null, Context.NONE));
      }

      @Override
      public void abort() {
        // No request drops staged blocks alone. They are invisible, and Azure removes them after a
        // week.
      }
    };
  }

  @Override
  public void delete(ObjectPath path) {
    AzureErrors.callUnlessAbsent(
        "delete", path, () -> blob(path).deleteWithResponse(null, null, null, Context.NONE));
  }

  private BlobContainerClient container(ObjectPath path) {
    AzureAccount.Address address = account.addressOf(path);
    return services.get(address.service()).getBlobContainerClient(address.container());
  }

  private BlockBlobClient blob(ObjectPath path) {
    return container(path).getBlobClient(path.key()).getBlockBlobClient();
  }

  /** Makes a request that ends a write, and gives the blob's new version. */
  private static String written(Target target, Supplier<Response<BlockBlobItem>> request) {
    return unquoted(AzureErrors.call("write", target.path(), request).getValue().getETag());
  }

  private static BlobRequestConditions conditions(Target target) {
    return new BlobRequestConditions().setIfNoneMatch(target.overwrite() ? null : "*");
  }

  private static BinaryData body(byte[] bytes, int length) {
    return BinaryData.fromBytes(length == bytes.length ? bytes : Arrays.copyOf(bytes, length));
  }

  private static boolean isFolder(@Nullable Map<String, String> metadata) {
    return metadata != null && Boolean.parseBoolean(metadata.get(IS_FOLDER));
  }

  /** Headers quote an ETag, and listings do not. */
  private static String unquoted(@Nullable String tag) {
    return tag == null ? "" : tag.replace("\"", "");
  }
}
