package dev.skipstone.sigma.detect;

import dev.skipstone.core.value.VariantView;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value in an event. Below a list there is one for each element, and a test holds if it does for
 * any of them.
 *
 * @param lists the lists on the way, outermost first
 * @param guard the events in which this value counts
 */
record EventValue(Expr value, List<EventValue.Each> lists, Expr guard) {
  /**
   * A list, and the column that stands for its element.
   *
   * @param isMostlyOne whether it is what a variant holds at a path: as a rule, one value or none
   */
  record Each(Expr list, Column element, boolean isMostlyOne) {}

  static EventValue of(Expr value) {
    return new EventValue(value, List.of(), Expr.Literal.TRUE);
  }

  /** The texts at the first of some dotted paths that has any, in this variant. */
  EventValue textsAt(List<String> paths) {
    return at(new Expr.ViewOf(value, VariantView.ofTexts(VariantView.Mode.TEXTS, paths)))
        .elements(true);
  }

  /**
   * Of places that count one after another, those in one variant become one, which a scan reads as
   * a single column. A struct gives way to any plain column.
   */
  static List<EventValue> merged(List<EventValue> places) {
    boolean hasPlain =
        places.stream()
            .anyMatch(
                place -> !place.value.type().isNested() && !(place.value instanceof Expr.Literal));
    List<EventValue> merged = new ArrayList<>();
    for (EventValue place : places) {
      Expr.ViewOf texts = place.texts();
      Expr.ViewOf last = merged.isEmpty() ? null : merged.get(merged.size() - 1).texts();
      if (texts != null && last != null && texts.whole().equals(last.whole())) {
        List<String> paths = Plans.concat(last.view().lookups(), texts.view().lookups());
        merged.set(merged.size() - 1, of(last.whole()).textsAt(paths));
      } else if (!hasPlain || !place.value.type().isNested()) {
        merged.add(place);
      }
    }
    return merged;
  }

  private Expr.@Nullable ViewOf texts() {
    return lists.size() == 1
            && value.equals(lists.get(0).element)
            && lists.get(0).list instanceof Expr.ViewOf view
        ? view
        : null;
  }

  EventValue at(Expr inner) {
    return new EventValue(inner, lists, guard);
  }

  EventValue onlyIf(Expr condition) {
    return new EventValue(value, lists, condition);
  }

  /** The elements if the value is a list, and otherwise itself. */
  EventValue elements() {
    return elements(false);
  }

  /** The value where just one is needed, which of a variant's is the first; null within a list. */
  @Nullable Expr single(SigmaExprs build) {
    if (lists.size() != 1 || !lists.get(0).isMostlyOne) {
      return lists.isEmpty() ? value : null;
    }
    Expr first = build.call("list_extract", lists.get(0).list, SigmaExprs.number(1));
    return value.rewrite(node -> node.equals(lists.get(0).element) ? first : node);
  }

  private EventValue elements(boolean isMostlyOne) {
    if (!(value.type() instanceof DataType.ListOf list)) {
      return this;
    }
    Column element = Column.fresh("element_" + (lists.size() + 1), list.element());
    List<Each> deeper = new ArrayList<>(lists);
    deeper.add(new Each(value, element, isMostlyOne));
    return new EventValue(element, deeper, guard).elements();
  }

  Expr test(UnaryOperator<Expr> ofValue, SigmaExprs build) {
    Expr test = ofValue.apply(value);
    for (int i = lists.size() - 1; i >= 0 && !test.equals(Expr.Literal.FALSE); i--) {
      test =
          build.call(
              "any_match",
              lists.get(i).list(),
              new Expr.Lambda(List.of(lists.get(i).element()), test));
    }
    return SigmaExprs.all(List.of(guard, test));
  }
}
