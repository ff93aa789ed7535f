package dev.skipstone.expr.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Order;
import dev.skipstone.core.value.TypeText;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.eval.Evaluator;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * Planning trusts what each overload says of itself, so every signature is tried on awkward values.
 */
class DeclaredPropertiesTest {
  /** Each type's values ascend. */
  private static final Map<String, String> SAMPLES =
      Map.ofEntries(
          Map.entry("VARCHAR", ";%;-7;UTC;[1];\\;a,b;day;year;É😀"),
          Map.entry("BLOB", ";a;\\xFF"),
          Map.entry("BOOLEAN", "false;true"),
          Map.entry("INTEGER", "-2147483648;-3;0;1;40"),
          Map.entry("BIGINT", "-9223372036854775808;-30;-1;0;1;2;99;9223372036854775807"),
          Map.entry("DOUBLE", "-inf;-2.5;0;0.5;1;1e300;inf;nan"),
          Map.entry("DECIMAL(4,2)", "-99.99;-0.5;0;1;99.99"),
          Map.entry(
              "DATE",
              "-infinity;0044-03-15 (BC);1969-12-31;2024-01-30;2024-01-31;2024-02-29;infinity"),
          Map.entry("TIME", "00:00:00;08:30:15.25;24:00:00"),
          Map.entry(
              "TIMESTAMP",
              "-infinity;1969-12-31 23:59:59.5;2024-03-10 02:30:00;2024-03-10 03:00:00;2024-03-30 23:00:00;2024-03-31 01:00:00;infinity"),
          Map.entry(
              "TIMESTAMPTZ",
              "-infinity;2023-11-05 05:30:00Z;2023-11-05 06:10:00Z;2024-03-10 07:30:00Z;infinity"),
          Map.entry("INTERVAL", "-1 month;0 days;90 minutes;1 day;1 month"),
          Map.entry("BIGINT[]", "[];[1];[2, NULL, -2];[NULL]"),
          Map.entry("MAP(BIGINT, BIGINT)", "{};{1=2, 2=NULL}"));

  /** These take seconds to reach the limit on one value. */
  private static final Set<String> LEFT_OUT = Set.of("range", "generate_series");

  private final Context context =
      Context.withDefaults().with(Map.of("time_zone", "America/New_York"));
  private final Random random = new Random(1);
  private final Set<String> faults = new TreeSet<>();
  private int ordered;

  @Test
  void callsFailOnlyIfTheySaySoAndKeepTheOrderThatTheyClaim() {
    for (FunctionDoc function : Functions.list()) {
      String name = function.names().get(0);
      for (String signature : LEFT_OUT.contains(name) ? List.<String>of() : function.signatures()) {
        String parameters = signature.substring(name.length() + 1, signature.lastIndexOf(") ->"));
        for (int round = 0; round < 8 && !parameters.isEmpty(); round++) {
          List<String> types = Arrays.stream(parameters.split(", ")).map(this::typeFor).toList();
          if (SAMPLES.keySet().containsAll(types)) {
            tryOn(name, types, round == 0 ? -1 : random.nextInt(types.size()));
          }
        }
      }
    }
    assertThat(faults).isEmpty();
    assertThat(ordered).isGreaterThan(150);
  }

  /**
   * The argument at one position goes through its samples while the others are constant; or all
   * vary.
   */
  private void tryOn(String name, List<String> types, int varying) {
    List<Column> columns = new ArrayList<>();
    List<List<Object>> samples = new ArrayList<>();
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      DataType type = TypeText.parse(types.get(i));
      List<Object> values =
          Arrays.stream(SAMPLES.get(types.get(i)).split(";", -1))
              .map(text -> ValueText.parse(text, type, ZoneOffset.UTC))
              .toList();
      if (varying < 0 || i == varying) {
        columns.add(Column.fresh("argument", type));
        samples.add(values);
        arguments.add(columns.get(columns.size() - 1));
      } else {
        arguments.add(new Literal(any(values), type));
      }
    }
    Expr call;
    Evaluator evaluator;
    boolean keepsOrder;
    try {
      call = Functions.call(name, arguments, context);
      evaluator = Evaluator.compile(call, columns, context);
      keepsOrder =
          varying >= 0
              && call instanceof Call bound
              && bound.children().contains(columns.get(0))
              && Functions.keepsOrder(bound, context);
    } catch (SkipstoneException refused) {
      return;
    }
    ordered += keepsOrder ? 1 : 0;
    Object previous = null;
    for (int row = 0; row < (varying < 0 ? 30 : samples.get(0).size()); row++) {
      List<Vector> vectors = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        vectors.add(
            Vector.of(
                columns.get(i).type(),
                List.of(varying < 0 ? any(samples.get(i)) : samples.get(i).get(row))));
      }
      try {
        Object result = evaluator.evaluate(new Batch(vectors, 1)).get(0);
        if (keepsOrder
            && previous != null
            && result != null
            && Order.compare(previous, result) > 0) {
          faults.add(call + " goes down at " + vectors.get(0).get(0));
        }
        previous = result == null ? previous : result;
      } catch (SkipstoneException e) {
        if (varying < 0 && !Functions.canFail(call)) {
          faults.add(name + types + " does not say that it fails: " + e.getMessage());
          return;
        }
      } catch (RuntimeException e) {
        faults.add(call + " throws " + e);
      }
    }
  }

  private String typeFor(String parameter) {
    String kind = parameter.replace("?", "").replace("...", "");
    return switch (kind) {
      case "NUMBER" -> any(List.of("INTEGER", "BIGINT", "DOUBLE", "DECIMAL(4,2)"));
      case "INTEGRAL" -> any(List.of("INTEGER", "BIGINT"));
      case "DECIMAL" -> "DECIMAL(4,2)";
      case "T", "ANY", "TEXT" -> "BIGINT";
      case "T[]", "LIST", "DOUBLE[]" -> "BIGINT[]";
      case "MAP" -> "MAP(BIGINT, BIGINT)";
      default -> any(List.of(kind.split("\\|")));
    };
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
