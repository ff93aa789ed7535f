package dev.skipstone.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Serves made-up files as S3 would, just well enough for the SDK to load all that a read needs. */
final class LoopbackBucket implements AutoCloseable {
  private static final Pattern PREFIX = Pattern.compile("prefix=([^&]*)");
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,9})-(\\d{1,9})");

  private final Path folder;
  private final HttpServer server;

  LoopbackBucket(Path folder) throws IOException {
    this.folder = folder;
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Matcher prefix = PREFIX.matcher(String.valueOf(exchange.getRequestURI().getQuery()));
      Path file = objects().get(exchange.getRequestURI().getPath().replaceFirst("^/[^/]*/", ""));
      if (prefix.find()) {
        send(exchange, 200, listing(prefix.group(1)).getBytes(UTF_8));
      } else if (file == null) {
        send(exchange, 404, "<Error><Code>NoSuchKey</Code></Error>".getBytes(UTF_8));
      } else {
        sendObject(exchange, Files.readAllBytes(file));
      }
    }
  }

  /** Only tables' files, so that no request can name anything else. */
  private SortedMap<String, Path> objects() throws IOException {
    SortedMap<String, Path> objects = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .filter(file -> file.toString().matches(".*(\\.parquet|_delta_log/.+)"))
          .forEach(file -> objects.put(folder.relativize(file).toString(), file));
    }
    return objects;
  }

  private String listing(String prefix) throws IOException {
    StringBuilder xml = new StringBuilder("<ListBucketResult><IsTruncated>false</IsTruncated>");
    for (var object : objects().subMap(prefix, prefix + Character.MAX_VALUE).entrySet()) {
      xml.append(
          "<Contents><Key>%s</Key><Size>%s</Size><ETag>1</ETag><LastModified>2025-01-01T00:00:00Z</LastModified></Contents>"
              .formatted(object.getKey(), Files.size(object.getValue())));
    }
    return xml + "</ListBucketResult>";
  }

  private static void sendObject(HttpExchange exchange, byte[] bytes) throws IOException {
    exchange.getResponseHeaders().set("ETag", "1");
    exchange.getResponseHeaders().set("Last-Modified", "Wed, 01 Jan 2025 00:00:00 GMT");
    Matcher range =
        RANGE.matcher(Objects.toString(exchange.getRequestHeaders().getFirst("Range"), ""));
    if (range.matches()) {
      int from = Integer.parseInt(range.group(1));
      int to = Math.min(bytes.length, Integer.parseInt(range.group(2)) + 1);
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + bytes.length);
      send(exchange, 206, Arrays.copyOfRange(bytes, from, to));
    } else {
      send(exchange, 200, bytes);
    }
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.getResponseHeaders().set("Content-Length", Integer.toString(body.length));
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
