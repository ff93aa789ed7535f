package dev.skipstone.gcs;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpHeaders;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.apache.v2.ApacheHttpTransport;
import com.google.api.client.http.json.JsonHttpContent;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.StorageObject;
import dev.skipstone.core.runtime.Threads;
import dev.skipstone.io.remote.AccountStore;
import dev.skipstone.io.remote.Http;
import dev.skipstone.io.remote.ObjectPath;
import dev.skipstone.io.remote.TransientFailure;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.http.impl.client.CloseableHttpClient;
import org.jspecify.annotations.Nullable;

/** Google Cloud Storage's requests for one account. An object's version is its generation. */
final class GcsStore extends AccountStore {
  static final String BINARY = "application/octet-stream";
  private static final String WRITE_ID = "skipstone-write-id";

  private final GoogleAccount account;
  private final Storage client;
  private final @Nullable String payer;

  GcsStore(GoogleAccount account) {
    super(account, account.endpoint().isEmpty());
    this.account = account;
    this.payer = account.userProject().isEmpty() ? null : account.userProject();
    // This builder neither retries nor follows redirects.
    CloseableHttpClient http =
        ApacheHttpTransport.newDefaultHttpClientBuilder()
            .setMaxConnTotal(2 * Threads.MOST_REQUESTS)
            .setMaxConnPerRoute(2 * Threads.MOST_REQUESTS)
            .disableContentCompression()
            .disableCookieManagement()
            .disableAuthCaching()
            .build();
    closeWhenUnused(() -> IOUtils.closeQuietly(http));
    Storage.Builder builder =
        new Storage.Builder(
                new ApacheHttpTransport(http),
                GsonFactory.getDefaultInstance(),
                account.initializer())
            .setApplicationName("skipstone");
    if (!account.endpoint().isEmpty()) {
      builder.setRootUrl(Http.endpoint("gcs_endpoint", account.endpoint()));
    }
    this.client = builder.build();
  }

  @Override
  public String service() {
    return joined("gcs", account.endpoint());
  }

  @Override
  public String credentials() {
    boolean isAmbient =
        !account.anonymous() && (account.accessToken() + account.serviceAccountKey()).isEmpty();
    return isAmbient
        ? unidentified()
        : joined(
            account.anonymous(),
            account.accessToken(),
            account.serviceAccountKey(),
            account.userProject());
  }

  @Override
  public @Nullable Stored head(ObjectPath path) {
    StorageObject found =
        GcsErrors.callUnlessAbsent(
            "read",
            path,
            () -> client.objects().get(path.bucket(), path.key()).setUserProject(payer).execute());
    return found == null
        ? null
        : new Stored(
            describe(path, found),
            found.getMetadata() == null ? null : found.getMetadata().get(WRITE_ID));
  }

  @Override
  public @Nullable Body get(ObjectPath path, @Nullable ByteRange range, String version) {
    return GcsErrors.callUnlessAbsent(
        "read",
        path,
        () -> {
          Storage.Objects.Get request =
              client
                  .objects()
                  .get(path.bucket(), path.key())
                  .setUserProject(payer)
                  .setIfGenerationMatch(version.isEmpty() ? null : Long.valueOf(version));
          // Accepting gzip and leaving it alone gives the bytes as stored, to which sizes and
          // ranges refer.
          request.setReturnRawInputStream(true);
          request
              .getRequestHeaders()
              .setAcceptEncoding("gzip")
              .setRange(range == null ? null : Http.range(range));
          HttpResponse response = request.executeMedia();
          HttpHeaders headers = response.getHeaders();
          Runnable abort = () -> IOUtils.closeQuietly((Closeable) response::disconnect);
          String stored = headers.getFirstHeaderStringValue("x-goog-stored-content-length");
          long length =
              stored == null
                  ? requireNonNullElse(headers.getContentLength(), -1L)
                  : Long.parseLong(stored);
          long size = Http.objectSize(path, range, headers.getContentRange(), length, abort);
          return new Body(
              requireNonNullElse(response.getContent(), InputStream.nullInputStream()),
              size,
              requireNonNullElse(headers.getFirstHeaderStringValue("x-goog-generation"), ""),
              abort);
        });
  }

  @Override
  public Page list(ObjectPath directory, String after, boolean recursive, @Nullable String token) {
    var page =
        GcsErrors.call(
            "list",
            directory,
            () ->
                client
                    .objects()
                    .list(directory.bucket())
                    .setUserProject(payer)
                    .setPrefix(directory.prefix())
                    .setDelimiter(recursive ? null : "/")
                    .setStartOffset(after.isEmpty() ? null : directory.prefix() + after)
                    .setPageToken(token)
                    .setFields("kind,nextPageToken,items(name,size,updated,generation)")
                    .execute());
    if (page == null || page.getKind() == null) {
      throw new TransientFailure("the listing was cut short", null);
    }
    List<StorageObject> objects = requireNonNullElse(page.getItems(), List.of());
    return new Page(
        objects.stream().map(object -> describe(directory, object)).toList(),
        page.getNextPageToken());
  }

  @Override
  public String put(Target target, byte[] bytes, int length) {
    return GcsErrors.call(
        "write",
        target.path(),
        () -> {
          Storage.Objects.Insert request = insert(target, bytes, length);
          request.setDisableGZipContent(true);
          request.getMediaHttpUploader().setDirectUploadEnabled(true);
          return request.execute().getGeneration().toString();
        });
  }

  @Override
  public Upload startUpload(Target target) {
    return GcsErrors.call(
        "write",
        target.path(),
        () -> {
          // The SDK's uploader pulls from a stream and retries by itself, so only its address is
          // used.
          GenericUrl url =
              insert(target, new byte[0], 0).buildHttpRequestUrl().set("uploadType", "resumable");
          HttpRequest request =
              client
                  .getRequestFactory()
                  .buildPostRequest(
                      url, new JsonHttpContent(client.getJsonFactory(), metadata(target)));
          HttpResponse started = request.execute();
          started.ignore();
          if (started.getHeaders().getLocation() == null) {
            throw new IOException("no upload was opened");
          }
          return new ResumableUpload(
              client, new GenericUrl(started.getHeaders().getLocation(), true), target.path());
        });
  }

  @Override
  public void delete(ObjectPath path) {
    GcsErrors.callUnlessAbsent(
        "delete",
        path,
        () -> client.objects().delete(path.bucket(), path.key()).setUserProject(payer).execute());
  }

  private Storage.Objects.Insert insert(Target target, byte[] bytes, int length)
      throws IOException {
    return client
        .objects()
        .insert(
            target.path().bucket(),
            metadata(target),
            new ByteArrayContent(BINARY, bytes, 0, length))
        .setUserProject(payer)
        .setIfGenerationMatch(target.overwrite() ? null : 0L);
  }

  private static StorageObject metadata(Target target) {
    return new StorageObject()
        .setName(target.path().key())
        .setContentType(BINARY)
        .setMetadata(Map.of(WRITE_ID, target.writeId()));
  }

  private static FileInfo describe(ObjectPath inBucket, StorageObject object) {
    return inBucket.describe(
        object.getName(),
        object.getSize().longValueExact(),
        Instant.ofEpochMilli(object.getUpdated().getValue()),
        object.getGeneration().toString());
  }
}
