package dev.skipstone.expr.function.library.text;

import dev.skipstone.core.value.ValueText;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.text.Network;
import dev.skipstone.io.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** IP addresses and URLs. */
public final class NetworkFunctions {
  private NetworkFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "ip_in_cidr",
        "Whether an IPv4 or IPv6 address is in a network, or in any of a list. NULL for text that is no address.",
        "ip_in_cidr('10.1.2.3', '10.0.0.0/8')",
        Property.TESTS_SUBNET)) {
      in.add("VARCHAR, VARCHAR -> BOOLEAN")
          .failsUnlessConstant(1)
          .binds(
              call -> {
                if (Coercion.isStringLiteral(call.get(1))) {
                  Network.parse(call.constant(1).toString());
                }
                return call.bound();
              })
          .values(
              row -> row.parsed(1, Network::parse).contains(row.data(0), row.start(0), row.end(0)));
      in.add("VARCHAR, VARCHAR[] -> BOOLEAN")
          .binds(
              call ->
                  call.call(
                      Expr.Call.OR,
                      ((List<?>) call.constant(1))
                          .stream()
                              .map(
                                  network ->
                                      call.call(
                                          "ip_in_cidr",
                                          call.get(0),
                                          new Expr.Literal(network, DataType.Primitive.VARCHAR)))
                              .toList()));
    }
    DomainFunctions.declare(in);
    urlPart(in, "url_extract_protocol", "The scheme of a URL.", "scheme");
    urlPart(in, "url_extract_host", "The host of a URL.", "host");
    urlPart(in, "url_extract_path", "The path of a URL.", "path");
    urlPart(in, "url_extract_query", "The query of a URL.", "query");
    urlPart(in, "url_extract_fragment", "The fragment of a URL.", "fragment");
    if (in.declares(
        "url_extract_port",
        "The port of a URL, or NULL.",
        "url_extract_port('https://example.org:8443/')")) {
      in.add("VARCHAR -> BIGINT")
          .values(
              row ->
                  ValueText.tryParse(
                      Objects.requireNonNullElse(Url.part(row.text(0), "port"), ""),
                      row.resultType(),
                      row.zone()));
    }
    if (in.declares(
        "url_extract_parameter",
        "The first value of a parameter in a URL's query, decoded.",
        "url_extract_parameter('https://example.org/?q=a%20b', 'q')")) {
      in.add("VARCHAR, VARCHAR -> VARCHAR")
          .values(
              row ->
                  Url.parameter(row.textToSplit(0), row.text(1))
                      .map(EncodingFunctions::urlDecode)
                      .orElse(null));
    }
    if (in.declares(
        "parse_url",
        "A part of a URL: `PROTOCOL`, `AUTHORITY`, `USERINFO`, `HOST`, `PATH`, `QUERY`, `FILE` or `REF`; or one parameter of the query.",
        "parse_url('https://example.org/a?q=1', 'QUERY', 'q')")) {
      in.add("VARCHAR, VARCHAR, VARCHAR? -> VARCHAR")
          .failsUnlessConstant(1)
          .values(
              row -> {
                String part = row.text(1).toLowerCase(Locale.ROOT);
                return switch (part) {
                  case "protocol" -> Url.part(row.text(0), "scheme");
                  case "ref" -> Url.part(row.text(0), "fragment");
                  case "query" ->
                      row.has(2)
                          ? Url.parameter(row.textToSplit(0), row.text(2)).orElse(null)
                          : Url.part(row.text(0), part);
                  case "authority", "userinfo", "host", "path", "file" ->
                      Url.part(row.text(0), part);
                  default -> throw row.invalid("a URL has no such part");
                };
              });
    }
  }

  private static void urlPart(Declarations in, String name, String description, String part) {
    if (in.declares(name, description, "%s('https://example.org/a?q=1#top')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(row -> Objects.requireNonNullElse(Url.part(row.text(0), part), ""));
    }
  }

  /** Splits as RFC 3986 does but checks nothing, since the URLs in logs are seldom well formed. */
  private static final class Url {
    /**
     * Whatever follows a part can begin the path, so the matcher never goes back further than that
     * part.
     */
    private static final Pattern PARTS =
        Pattern.compile(
            "(?s)(?:(?<scheme>[^:/?#]+):)?(?://(?<authority>(?:(?<userinfo>[^/?#]*)@)?(?<host>\\[[^\\]/?#]*\\]|[^:/?#]*)(?::(?<port>[^/?#]*))?))?"
                + "(?<file>(?<path>[^?#]*)(?:\\?(?<query>[^#]*))?)(?:#(?<fragment>.*))?");

    static @Nullable String part(String url, String name) {
      Matcher parts = PARTS.matcher(url);
      return parts.matches() ? parts.group(name) : null;
    }

    static Optional<String> parameter(String url, String name) {
      return Arrays.stream(Objects.requireNonNullElse(part(url, "query"), "").split("&", -1))
          .filter(pair -> pair.equals(name) || pair.startsWith(name + "="))
          .map(pair -> pair.substring(Math.min(pair.length(), name.length() + 1)))
          .findFirst();
    }
  }
}
