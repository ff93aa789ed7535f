package dev.skipstone.flight;

import static java.util.Objects.requireNonNull;

import dev.skipstone.Internals;
import dev.skipstone.Skipstone;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.Storage;
import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerTransportFilter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * Who is connected. A client is one network connection: all share the token, and many send no
 * cookies. So there is no session id to steal, and a client's state ends when it hangs up.
 */
final class ClientSessions {
  private static final int MOST_CLIENTS = 256;
  private static final Attributes.Key<Link> TRANSPORT = Attributes.Key.create("skipstone-link");
  private static final Context.Key<Link> CALLER = Context.key("skipstone-link");

  /** A network connection. It becomes a client with its first authenticated call. */
  private static final class Link {
    boolean isClosed;
  }

  private final Skipstone origin;
  private final Map<String, String> confinement;
  private final Duration idleTimeout;
  private final Map<Link, ClientSession> clients = new ConcurrentHashMap<>();

  ClientSessions(Skipstone origin, ServerOptions options) {
    this.origin = origin;
    this.idleTimeout = options.idleTimeout();
    // Unless the operator says otherwise, no one statement may take all the memory.
    String memory =
        Internals.settingsOf(origin).get(Settings.MEMORY_LIMIT) == Long.MAX_VALUE
            ? ((Internals.contextOf(origin).memory().limit() / 2) >> 20) + "MB"
            : Internals.settingsOf(origin).display(Settings.MEMORY_LIMIT);
    this.confinement =
        Map.of(
            Settings.ALLOWED_ROOTS.name(),
            String.join(",", options.roots()),
            Settings.READ_ONLY.name(),
            "true",
            Settings.MEMORY_LIMIT.name(),
            memory);
    // Bad roots should stop the server, not each client.
    try (Skipstone trial = origin.fork(confinement)) {
      options.roots().forEach(Storage.of(Internals.contextOf(trial))::cacheScope);
    }
  }

  /** Until the first client's statement. It reads only what clients may, and caches it for them. */
  void warmUp() {
    try (Skipstone asClient = origin.fork(confinement)) {
      asClient.warmUp();
    }
  }

  ServerTransportFilter tracker() {
    return new ServerTransportFilter() {
      @Override
      public Attributes transportReady(Attributes transport) {
        return transport.toBuilder().set(TRANSPORT, new Link()).build();
      }

      @Override
      public void transportTerminated(@Nullable Attributes transport) {
        Link link = transport == null ? null : transport.get(TRANSPORT);
        if (link != null) {
          synchronized (link) {
            link.isClosed = true;
          }
          // Closing waits for the client's statements, which a network thread must not.
          ForkJoinPool.commonPool().execute(() -> close(link));
        }
      }
    };
  }

  ServerInterceptor identifier() {
    return new ServerInterceptor() {
      @Override
      public <Q, A> ServerCall.Listener<Q> interceptCall(
          ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        return Contexts.interceptCall(
            Context.current().withValue(CALLER, call.getAttributes().get(TRANSPORT)),
            call,
            headers,
            next);
      }
    };
  }

  /** The client whose call this thread is serving. */
  ClientSession caller() {
    Link link = requireNonNull(CALLER.get());
    synchronized (link) {
      if (link.isClosed) {
        throw ErrorCode.CANCELLED.error("The client has hung up.");
      }
      return clients.computeIfAbsent(
          link,
          unknown -> {
            if (clients.size() >= MOST_CLIENTS) {
              throw ErrorCode.LIMIT_EXCEEDED.error(
                  "The server has %d clients, which is its limit. Close unused connections, and try again.",
                  MOST_CLIENTS);
            }
            return new ClientSession(origin.fork(confinement), idleTimeout);
          });
    }
  }

  /** The caller's next call starts afresh. */
  void closeCaller() {
    close(requireNonNull(CALLER.get()));
  }

  void closeAll() {
    clients.keySet().forEach(this::close);
  }

  int count() {
    return clients.size();
  }

  int runningStatements() {
    return clients.values().stream()
        .mapToInt(client -> client.connection().runningStatements())
        .sum();
  }

  private void close(Link link) {
    ClientSession client = clients.remove(link);
    if (client != null) {
      client.connection().close();
    }
  }
}
