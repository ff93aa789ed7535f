package dev.skipstone.expr.function.library.text;

import com.google.common.net.InternetDomainName;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Domain names. */
final class DomainFunctions {
  private static final Pattern NO_HOST = Pattern.compile("[\\p{ASCII}&&[^\\w.*-]]");

  private DomainFunctions() {}

  static void declare(Declarations in) {
    if (in.declares(
        "registered_domain",
        "The domain that someone registered: a suffix from the Public Suffix List, and one more label. NULL for a bare suffix, an address or a URL.",
        "registered_domain('cdn.Example.co.uk')")) {
      in.add("VARCHAR -> VARCHAR").values(row -> registered(row.textToSplit(0)));
    }
    if (in.declares(
        "in_domain",
        "Whether a host is the domain or lies below it, in any case. A join on it looks each host up.",
        "in_domain('cdn.evil.example.', 'Evil.example')")) {
      in.add("VARCHAR, VARCHAR -> BOOLEAN").binds(DomainFunctions::inDomain);
    }
  }

  private static Expr inDomain(CallArguments call) {
    Expr dot = CallArguments.literal(".");
    Expr host = call.call("lower", call.call("rtrim", call.get(0), dot));
    Expr domain = call.call("lower", call.call("trim", call.get(1), dot));
    return call.call(
        Expr.Call.OR,
        call.call(Expr.Call.EQUAL, host, domain),
        call.call("ends_with", host, call.call("||", dot, domain)));
  }

  private static @Nullable String registered(String host) {
    if (NO_HOST.matcher(host).find()) {
      return null;
    }
    List<String> labels =
        List.of(host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "").split("\\.", -1));
    // The library refuses labels such as _dmarc, so it sees only those after the last of them.
    int first = labels.size();
    while (first > 0
        && InternetDomainName.isValid(String.join(".", labels.subList(first - 1, labels.size())))) {
      first--;
    }
    if (first == labels.size() || labels.contains("")) {
      return null;
    }
    InternetDomainName suffix =
        InternetDomainName.from(String.join(".", labels.subList(first, labels.size())))
            .publicSuffix();
    int from = labels.size() - (suffix == null ? 1 : suffix.parts().size()) - 1;
    return from < 0 ? null : String.join(".", labels.subList(from, labels.size()));
  }
}
