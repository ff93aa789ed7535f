package dev.skipstone.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.S3Client;

/** A request goes only to a server that the JVM trusts under the name that was asked for. */
class TlsTest {
  private static final String PASSWORD = "for-a-test";

  @TempDir Path folder;
  private final AtomicInteger requests = new AtomicInteger();
  private HttpsServer server;

  @AfterEach
  void stop() {
    server.stop(0);
    System.clearProperty("javax.net.ssl.trustStore");
    System.clearProperty("javax.net.ssl.trustStorePassword");
  }

  @Test
  void anUnknownIssuerIsRefused() throws Exception {
    serveAs("ip:127.0.0.1");

    assertThatThrownBy(this::request).isInstanceOf(SdkClientException.class);
    assertThat(requests).hasValue(0);

    trustTheServer();
    request();
    assertThat(requests).hasValue(1);
  }

  @Test
  void anotherHostsCertificateIsRefused() throws Exception {
    serveAs("dns:other.example");
    trustTheServer();

    assertThatThrownBy(this::request).isInstanceOf(SdkClientException.class);
    assertThat(requests).hasValue(0);
  }

  private void request() {
    String endpoint = "https://127.0.0.1:" + server.getAddress().getPort();
    var account =
        new AwsAccount(
            endpoint,
            "us-east-1",
            "",
            "",
            "key",
            "secret",
            "",
            false,
            false,
            Duration.ofSeconds(15));
    try (S3Client client = account.configure(S3Client.builder()).forcePathStyle(true).build()) {
      client.headBucket(request -> request.bucket("lake"));
    }
  }

  private void trustTheServer() {
    System.setProperty("javax.net.ssl.trustStore", folder.resolve("keys.p12").toString());
    System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
  }

  private void serveAs(String name) throws Exception {
    Path keys = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=" + name,
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(
        KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    server =
        HttpsServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
  }
}
