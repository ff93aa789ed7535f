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
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Indicators by the hashes of their hosts. Nearly all of a feed occurs nowhere, so an indicator is
 * kept parsed only once its hash has been met. Shared by all who are given the same list.
 */
public final class IndicatorSet {
  private static final Cache<List<?>, IndicatorSet> OF_LISTS =
      Caffeine.newBuilder().weakKeys().softValues().executor(Runnable::run).build();

  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  /** Later groups of an IPv6 address may be spelled as an IPv4 address. */
  private static final int HEXADECIMAL_GROUPS = 6;

  /**
   * The indicators that have one hash. Several may match alike.
   *
   * @param named by host, and then by the kind's mark and the rest
   * @param networks by first address, and then the length of the prefix in one more byte
   */
  private record Bucket(
      Map<String, Map<String, List<Indicator>>> named, Map<Bytes, List<Indicator>> networks) {}

  /** A copy, since the list itself is a weak key. */
  private final Object[] texts;

  private final HashedPositions positions;
  private final Map<Long, Bucket> met = new ConcurrentHashMap<>();
  private final @Nullable List<Bytes> terms;

  /** The lengths of prefix that occur. */
  final BitSet ipv4Lengths = new BitSet();

  final BitSet ipv6Lengths = new BitSet();
  boolean hasHashes;
  boolean hasNames;
  int longestRest;

  private IndicatorSet(List<?> list) {
    texts = list.toArray();
    positions = new HashedPositions(texts.length);
    Set<Bytes> found = new LinkedHashSet<>(2 * texts.length);
    for (int i = 0; i < texts.length; i++) {
      if (texts[i] != null) {
        add(indicatorAt(i), i, found);
      }
    }
    positions.sort();
    terms = found.contains(Bytes.of("")) ? null : List.copyOf(found);
  }

  /** Of texts, which are indexed only once for each list object. */
  public static IndicatorSet of(List<?> texts) {
    return OF_LISTS.get(texts, IndicatorSet::new);
  }

  /**
   * Terms of which {@code search} finds one wherever an indicator matches; null if none can tell.
   */
  public @Nullable List<Bytes> terms() {
    return terms;
  }

  private Indicator indicatorAt(int position) {
    Indicator indicator = Indicator.parse(texts[position].toString());
    if (indicator == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'%s' is no address, network, domain, URL, mail address or hash. Remove it, or look for it with search.",
          ValueText.abbreviate(texts[position].toString()));
    }
    return indicator;
  }

  private void add(Indicator indicator, int position, Set<Bytes> found) {
    if (isNetwork(indicator)) {
      for (Bytes key : networksOf(indicator)) {
        (isIpv4(key) ? ipv4Lengths : ipv6Lengths).set(prefixLength(key));
        positions.add(hash(key), position);
        found.add(termOf(key));
      }
      return;
    }
    hasHashes |= indicator.kind() == Kind.HASH;
    hasNames |= indicator.kind() != Kind.HASH;
    longestRest = Math.max(longestRest, indicator.rest().length());
    for (String spelling : spellings(indicator.host())) {
      Bytes bytes = Bytes.of(spelling);
      positions.add(hash(bytes.array(), 0, bytes.length()), position);
      found.add(
          indicator.kind() == Kind.EMAIL ? Bytes.of(indicator.rest() + "@" + spelling) : bytes);
    }
  }

  private Bucket bucketOf(long hash) {
    Bucket bucket = new Bucket(new HashMap<>(), new HashMap<>());
    Set<String> seen = new HashSet<>();
    for (Indicator indicator : positions.of(hash).mapToObj(this::indicatorAt).toList()) {
      if (!seen.add(Indicator.fold(indicator.value()))) {
        continue;
      }
      if (isNetwork(indicator)) {
        for (Bytes network : networksOf(indicator)) {
          bucket.networks.computeIfAbsent(network, key -> new ArrayList<>()).add(indicator);
        }
      } else {
        for (String spelling : spellings(indicator.host())) {
          bucket
              .named
              .computeIfAbsent(spelling, key -> new HashMap<>())
              .computeIfAbsent(keyOf(indicator.kind(), indicator.rest()), key -> new ArrayList<>())
              .add(indicator);
        }
      }
    }
    return bucket;
  }

  private static boolean isNetwork(Indicator indicator) {
    return indicator.kind() == Kind.IP || indicator.kind() == Kind.NETWORK;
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

  /** By their keys. */
  private static List<Bytes> networksOf(Indicator indicator) {
    byte[] text = indicator.host().getBytes(UTF_8);
    Network block =
        Network.dottedQuad(text, 0, text.length) >= 0 ? null : Network.parse(indicator.host());
    byte[] first =
        block == null
            ? requireNonNull(Network.address(text, 0, text.length))
            : block.firstAddress();
    int length = block == null ? Integer.SIZE : block.prefixLength();
    if (first.length == Integer.BYTES && indicator.host().contains(":")) {
      // It was written as IPv6, so it may be logged with no dots.
      byte[] mapped = ByteBuffer.allocate(16).putLong(0).putInt(0xFFFF).put(first).array();
      return List.of(keyOf(first, length), keyOf(mapped, 96 + length));
    }
    return List.of(keyOf(first, length));
  }

  /** Empty if the network's addresses have no term in common. */
  private static Bytes termOf(Bytes network) {
    ByteBuffer address = ByteBuffer.wrap(network.array());
    String term = "";
    if (isIpv4(network)) {
      for (int octet = 0; octet < prefixLength(network) / Byte.SIZE; octet++) {
        term += (octet == 0 ? "" : ".") + Byte.toUnsignedInt(address.get());
      }
    } else {
      // Only a group of four digits is spelled the same way by all.
      for (int i = 0; i < Math.min(HEXADECIMAL_GROUPS, prefixLength(network) / Short.SIZE); i++) {
        String group = Integer.toHexString(address.getChar());
        term = group.length() == 4 ? group : term;
      }
    }
    return Bytes.of(term);
  }

  private static boolean isIpv4(Bytes network) {
    return network.length() == Integer.BYTES + 1;
  }

  private static int prefixLength(Bytes network) {
    return Byte.toUnsignedInt(network.array()[network.length() - 1]);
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
    long hash = hash(folded, start, end);
    return positions.mayHave(hash)
        ? met.computeIfAbsent(hash, this::bucketOf)
            .named
            .get(new String(folded, start, end - start, UTF_8))
        : null;
  }

  @Nullable List<Indicator> network(long ipv4, int length) {
    return positions.mayHave(hash(ipv4, length))
        ? network(ByteBuffer.allocate(Integer.BYTES).putInt((int) ipv4).array(), length)
        : null;
  }

  @Nullable List<Indicator> network(byte[] address, int length) {
    Bytes key = keyOf(address, length);
    long hash = hash(key);
    return positions.mayHave(hash)
        ? met.computeIfAbsent(hash, this::bucketOf).networks.get(key)
        : null;
  }

  private static long hash(Bytes network) {
    return isIpv4(network)
        ? hash(
            Integer.toUnsignedLong(ByteBuffer.wrap(network.array()).getInt()),
            prefixLength(network))
        : hash(network.array(), 0, network.length());
  }

  private static long hash(byte[] text, int start, int end) {
    return XXH3.hashBytesToLong(text, start, end - start);
  }

  private static long hash(long ipv4, int length) {
    return XXH3.hashLongToLong((ipv4 >>> (Integer.SIZE - length)) << Byte.SIZE | length);
  }
}
