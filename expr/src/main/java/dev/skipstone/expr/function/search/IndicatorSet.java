package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.expr.function.search.Indicator.Kind;
import dev.skipstone.expr.function.text.Network;
import dev.skipstone.io.ErrorCode;
import java.net.IDN;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Indicators by their host, behind a filter of bits that turns away nearly every other. Immutable,
 * and shared by all who are given the same list.
 */
public final class IndicatorSet {
  private static final Cache<List<?>, IndicatorSet> OF_LISTS =
      Caffeine.newBuilder().weakKeys().softValues().executor(Runnable::run).build();

  private static final Hasher64 XXH3 = Hashing.xxh3_64();
  private static final int BITS_PER_KEY = 32;

  /** Later groups of an IPv6 address may be spelled as an IPv4 address. */
  private static final int HEXADECIMAL_GROUPS = 6;

  /** By host, and then by the kind's mark and the rest. Several may match alike. */
  private final Map<String, Map<String, List<Indicator>>> named = new HashMap<>();

  /** By first address, and then the length of the prefix in one more byte. */
  private final Map<Bytes, List<Indicator>> networks = new HashMap<>();

  private final long[] filter;
  private final Set<Bytes> terms = new LinkedHashSet<>();
  private final @Nullable List<Bytes> listed;
  private boolean hasTerms = true;

  /** The lengths of prefix that occur. */
  final BitSet ipv4Lengths = new BitSet();

  final BitSet ipv6Lengths = new BitSet();
  boolean hasHashes;
  boolean hasNames;
  int longestRest;

  private IndicatorSet(List<?> texts) {
    filter =
        new long[Integer.highestOneBit(Math.max(64, texts.size())) * 2 / Long.SIZE * BITS_PER_KEY];
    Set<String> seen = new HashSet<>();
    for (Object text : texts) {
      Indicator indicator = text == null ? null : Indicator.parse(text.toString());
      if (indicator != null && seen.add(Indicator.fold(indicator.value()))) {
        add(indicator);
      } else if (indicator == null && text != null) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "'%s' is no address, network, domain, URL, mail address or hash. Remove it, or look for it with search.",
            ValueText.abbreviate(text.toString()));
      }
    }
    listed = hasTerms ? List.copyOf(terms) : null;
    terms.clear();
  }

  /** Of texts, which are parsed only once for each list object. */
  public static IndicatorSet of(List<?> texts) {
    return OF_LISTS.get(texts, IndicatorSet::new);
  }

  /**
   * Terms of which {@code search} finds one wherever an indicator matches; null if none can tell.
   */
  public @Nullable List<Bytes> terms() {
    return listed;
  }

  private void add(Indicator indicator) {
    String host = indicator.host();
    if (indicator.kind() == Kind.IP || indicator.kind() == Kind.NETWORK) {
      addNetwork(indicator);
      return;
    }
    hasHashes |= indicator.kind() == Kind.HASH;
    hasNames |= indicator.kind() != Kind.HASH;
    longestRest = Math.max(longestRest, indicator.rest().length());
    for (String spelling : spellings(host)) {
      Bytes bytes = Bytes.of(spelling);
      admit(hash(bytes.array(), 0, bytes.length()));
      terms.add(
          indicator.kind() == Kind.EMAIL ? Bytes.of(indicator.rest() + "@" + spelling) : bytes);
      named
          .computeIfAbsent(spelling, key -> new HashMap<>(2))
          .computeIfAbsent(keyOf(indicator.kind(), indicator.rest()), key -> new ArrayList<>(1))
          .add(indicator);
    }
  }

  /** An international domain is logged both as it reads and in Punycode. */
  private static Set<String> spellings(String host) {
    if (!host.contains("xn--") && Indicator.isAscii(host)) {
      return Set.of(host);
    }
    try {
      return Set.copyOf(List.of(host, IDN.toASCII(host), Indicator.fold(IDN.toUnicode(host))));
    } catch (IllegalArgumentException noPunycode) {
      return Set.of(host);
    }
  }

  private void addNetwork(Indicator indicator) {
    byte[] text = indicator.host().getBytes(UTF_8);
    Network block =
        Network.dottedQuad(text, 0, text.length) >= 0 ? null : Network.parse(indicator.host());
    byte[] first =
        block == null
            ? requireNonNull(Network.address(text, 0, text.length))
            : block.firstAddress();
    int length = block == null ? Integer.SIZE : block.prefixLength();
    addNetwork(indicator, first, length);
    if (first.length == Integer.BYTES && indicator.host().contains(":")) {
      // It was written as IPv6, so it may be logged with no dots.
      byte[] mapped = ByteBuffer.allocate(16).putLong(0).putInt(0xFFFF).put(first).array();
      addNetwork(indicator, mapped, 96 + length);
    }
  }

  private void addNetwork(Indicator indicator, byte[] first, int length) {
    networks.computeIfAbsent(keyOf(first, length), key -> new ArrayList<>(1)).add(indicator);
    ByteBuffer address = ByteBuffer.wrap(first);
    String term = "";
    if (first.length == Integer.BYTES) {
      ipv4Lengths.set(length);
      admit(hash(Integer.toUnsignedLong(address.getInt()), length));
      for (int octet = 0; octet < length / Byte.SIZE; octet++) {
        term += (octet == 0 ? "" : ".") + Byte.toUnsignedInt(first[octet]);
      }
    } else {
      ipv6Lengths.set(length);
      // Only a group of four digits is spelled the same way by all.
      for (int i = 0; i < Math.min(HEXADECIMAL_GROUPS, length / Short.SIZE); i++) {
        String group = Integer.toHexString(address.getChar());
        term = group.length() == 4 ? group : term;
      }
    }
    hasTerms &= !term.isEmpty();
    terms.add(Bytes.of(term));
  }

  static String keyOf(Kind kind, String rest) {
    return kind == Kind.URL ? "/" + rest : kind == Kind.EMAIL ? "@" + rest : "";
  }

  private static Bytes keyOf(byte[] address, int length) {
    byte[] key = Arrays.copyOf(address, address.length + 1);
    for (int i = length / Byte.SIZE; i < address.length; i++) {
      key[i] &= (byte) (0xFF00 >> Math.max(0, length - i * Byte.SIZE));
    }
    key[address.length] = (byte) length;
    return new Bytes(key);
  }

  /** Those with a host, by {@link #keyOf}; null if there are none. */
  @Nullable Map<String, List<Indicator>> withHost(byte[] folded, int start, int end) {
    return admits(hash(folded, start, end))
        ? named.get(new String(folded, start, end - start, UTF_8))
        : null;
  }

  @Nullable List<Indicator> network(long ipv4, int length) {
    return admits(hash(ipv4, length))
        ? network(ByteBuffer.allocate(Integer.BYTES).putInt((int) ipv4).array(), length)
        : null;
  }

  @Nullable List<Indicator> network(byte[] address, int length) {
    return networks.get(keyOf(address, length));
  }

  private static long hash(byte[] text, int start, int end) {
    return XXH3.hashBytesToLong(text, start, end - start);
  }

  private static long hash(long ipv4, int length) {
    return XXH3.hashLongToLong((ipv4 >>> (Integer.SIZE - length)) << Byte.SIZE | length);
  }

  private void admit(long hash) {
    filter[(int) (hash >>> Integer.SIZE) & (filter.length - 1)] |= bitsOf(hash);
  }

  private boolean admits(long hash) {
    return (bitsOf(hash) & ~filter[(int) (hash >>> Integer.SIZE) & (filter.length - 1)]) == 0;
  }

  private static long bitsOf(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
  }
}
