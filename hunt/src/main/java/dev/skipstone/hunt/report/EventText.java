package dev.skipstone.hunt.report;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.VariantJson;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import java.time.ZoneOffset;
import java.util.StringJoiner;

/** An event as a line for each value that is not null, under its dotted name. */
final class EventText {
  private EventText() {}

  static String of(Bytes variant) {
    byte[] data = variant.array();
    StringJoiner lines = new StringJoiner("\n");
    add(data, VariantKeys.end(data, 0), "", lines);
    return lines.toString();
  }

  private static void add(byte[] data, int at, String path, StringJoiner lines) {
    VariantKind kind = VariantValues.kind(data, at);
    if (kind == VariantKind.OBJECT || kind == VariantKind.ARRAY) {
      for (int i = 0; i < VariantValues.size(data, at); i++) {
        String step =
            kind == VariantKind.ARRAY
                ? "[" + i + "]"
                : (path.isEmpty() ? "" : ".")
                    + VariantKeys.key(data, 0, VariantValues.keyId(data, at, i));
        add(data, VariantValues.member(data, at, i), path + step, lines);
      }
    } else if (kind != VariantKind.NULL) {
      // The later lines of a value are indented, so that they cannot pass for fields.
      lines.add(
          (path + ": " + VariantJson.scalarText(data, at, ZoneOffset.UTC))
              .replaceAll("\r?\n", "\n    "));
    }
  }
}
