package dev.skipstone.expr.function.json;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Looks through the variant whose metadata starts at {@code data[keys]}, arrays and all. */
public final class VariantWalk {
  private final byte[] data;
  private final int keys;

  public VariantWalk(byte[] data, int keys) {
    this.data = data;
    this.keys = keys;
  }

  /** Each distinct path with a kind that it holds. {@code []} stands for any element. */
  public List<List<String>> paths() {
    Set<List<String>> found = new LinkedHashSet<>();
    addPaths("", VariantKeys.end(data, keys), found);
    return List.copyOf(found);
  }

  private void addPaths(String path, int at, Set<List<String>> found) {
    VariantKind kind = VariantValues.kind(data, at);
    found.add(List.of(path, VariantSchema.nameOf(kind)));
    for (int i = 0; kind.isContainer() && i < VariantValues.size(data, at); i++) {
      String step =
          kind == VariantKind.ARRAY ? "[]" : new VariantPath.Key(Bytes.of(keyOf(at, i))).toString();
      addPaths(path + step, VariantValues.member(data, at, i), found);
    }
  }

  private String keyOf(int object, int index) {
    return VariantKeys.key(data, keys, VariantValues.keyId(data, object, index));
  }
}
