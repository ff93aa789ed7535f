package dev.skipstone.iceberg;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/**
 * Iceberg's own REST catalog servlet on loopback, with tokens, pages of two and vended credentials.
 */
final class RestServer implements AutoCloseable {
  final InMemoryCatalog catalog = new InMemoryCatalog();
  final List<String> requests = new CopyOnWriteArrayList<>();

  /** The statuses that the next requests fail with. */
  final Queue<Integer> failures = new ConcurrentLinkedQueue<>();

  volatile String token = "";
  volatile Supplier<Map<String, String>> credentials = Map::of;

  private final Server server =
      new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

  private final class Adapter extends RESTCatalogAdapter {
    Adapter() {
      super(catalog);
    }

    @Override
    protected <T extends RESTResponse> T execute(
        HTTPRequest request,
        Class<T> type,
        Consumer<ErrorResponse> errors,
        Consumer<Map<String, String>> headers) {
      Map<String, String> query = new HashMap<>(request.queryParameters());
      query.replace("pageSize", "2");
      T response =
          super.execute(
              ImmutableHTTPRequest.builder().from(request).queryParameters(query).build(),
              type,
              errors,
              headers);
      Map<String, String> vended =
          response instanceof LoadTableResponse
                  && request.headers().contains("X-Iceberg-Access-Delegation")
              ? credentials.get()
              : Map.of();
      if (!vended.isEmpty() && response instanceof LoadTableResponse table) {
        return type.cast(
            LoadTableResponse.builder()
                .withTableMetadata(table.tableMetadata())
                .addCredential(ImmutableCredential.builder().prefix("s3").config(vended).build())
                .build());
      }
      return response;
    }
  }

  private final class Gate extends HttpFilter {
    @Override
    protected void doFilter(
        HttpServletRequest request, HttpServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      requests.add(request.getRequestURI());
      String given = String.valueOf(request.getHeader("Authorization"));
      Integer failure = failures.poll();
      if (failure == null
          && (token.isEmpty()
              || given.equals("Bearer " + token)
              || request.getRequestURI().endsWith("/tokens"))) {
        chain.doFilter(request, response);
      } else {
        response.setStatus(failure == null ? 401 : failure);
        response.getWriter().print("{\"error\": {\"message\": \"Refused " + given + "\"}}");
      }
    }
  }

  RestServer() throws Exception {
    catalog.initialize("test", Map.of());
    ServletContextHandler handler = new ServletContextHandler();
    handler.addServlet(new RESTCatalogServlet(new Adapter()), "/*");
    handler.addFilter(new Gate(), "/*", EnumSet.of(DispatcherType.REQUEST));
    handler.getServletHandler().setDecodeAmbiguousURIs(true);
    connector()
        .getConnectionFactory(HttpConnectionFactory.class)
        .getHttpConfiguration()
        .setUriCompliance(UriCompliance.UNSAFE);
    server.setHandler(handler);
    server.start();
  }

  String address() {
    return "iceberg:http://127.0.0.1:" + connector().getLocalPort();
  }

  private ServerConnector connector() {
    return (ServerConnector) server.getConnectors()[0];
  }

  @Override
  public void close() throws Exception {
    server.stop();
  }
}
