package dev.skipstone.expr.function.text;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.lucene.util.automaton.Automata;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.CharacterRunAutomaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/** Tells whether ASCII text has a match, in one look-up for each byte, by Lucene's automata. */
final class RegexAutomaton {
  /** What a text turned out to have. It is unknown once a byte beyond ASCII matters. */
  enum Verdict {
    MATCH,
    NO_MATCH,
    UNKNOWN
  }

  private static final int MOST_EFFORT = 5_000;

  private final CharacterRunAutomaton states;
  private final boolean needsEnd;
  private final byte[] prefix;

  private RegexAutomaton(Automaton automaton, boolean needsEnd, byte[] prefix) {
    this.states =
        new CharacterRunAutomaton(
            Operations.removeDeadStates(Operations.determinize(automaton, MOST_EFFORT)));
    this.needsEnd = needsEnd;
    this.prefix = prefix;
  }

  /** Null if the expression has an anchor within it, or would take too many states. */
  static @Nullable RegexAutomaton of(RegexTree tree, boolean whole) {
    Automaton anything = Operations.repeat(Automata.makeCharRange(0, RegexTree.ASCII - 1));
    boolean needsEnd =
        whole
            || tree.branches().stream()
                .anyMatch(branch -> isAnchor(branch, branch.size() - 1, '$'));
    List<Automaton> branches = new ArrayList<>();
    for (List<RegexTree.Part> branch : tree.branches()) {
      int from = isAnchor(branch, 0, '^') ? 1 : 0;
      int to = branch.size() - (isAnchor(branch, branch.size() - 1, '$') ? 1 : 0);
      if (branch.subList(from, to).stream().anyMatch(RegexAutomaton::hasAnchor)) {
        return null;
      }
      branches.add(
          Operations.concatenate(
              List.of(
                  whole || from > 0 ? Automata.makeEmptyString() : anything,
                  sequence(branch.subList(from, to)),
                  needsEnd && !whole && to == branch.size()
                      ? anything
                      : Automata.makeEmptyString())));
    }
    try {
      return new RegexAutomaton(
          Operations.union(branches), needsEnd, whole ? new byte[0] : tree.prefix());
    } catch (TooComplexToDeterminizeException e) {
      return null;
    }
  }

  /** Whether it finds its own way to where a match could start. */
  boolean skipsAhead() {
    return prefix.length > 0;
  }

  Verdict test(byte[] data, int start, int end) {
    int state = 0;
    for (int at = start; needsEnd || !states.isAccept(state); at++) {
      at = state == 0 && prefix.length > 0 ? Utf8.indexOf(data, at, end, prefix) : at;
      if (at < 0 || at == end) {
        return at == end && states.isAccept(state) ? Verdict.MATCH : Verdict.NO_MATCH;
      }
      if (data[at] < 0) {
        return Verdict.UNKNOWN;
      }
      state = states.step(state, data[at]);
      if (state < 0) {
        return Verdict.NO_MATCH;
      }
    }
    return Verdict.MATCH;
  }

  private static boolean isAnchor(List<RegexTree.Part> branch, int index, char kind) {
    return !branch.isEmpty()
        && branch.get(index) instanceof RegexTree.Anchor anchor
        && anchor.kind() == kind;
  }

  private static boolean hasAnchor(RegexTree.Part part) {
    return part instanceof RegexTree.Anchor
        || (part instanceof RegexTree.Repeat repeat && hasAnchor(repeat.part()))
        || (part instanceof RegexTree.Group group
            && group.branches().stream().flatMap(List::stream).anyMatch(RegexAutomaton::hasAnchor));
  }

  private static Automaton sequence(List<RegexTree.Part> parts) {
    return parts.isEmpty()
        ? Automata.makeEmptyString()
        : Operations.concatenate(parts.stream().map(RegexAutomaton::automatonOf).toList());
  }

  private static Automaton automatonOf(RegexTree.Part part) {
    if (part instanceof RegexTree.Group group) {
      return Operations.union(group.branches().stream().map(RegexAutomaton::sequence).toList());
    }
    if (part instanceof RegexTree.Repeat repeat) {
      Automaton once = automatonOf(repeat.part());
      return repeat.most() == RegexTree.UNBOUNDED
          ? Operations.repeat(once, repeat.fewest())
          : Operations.repeat(once, repeat.fewest(), repeat.most());
    }
    BitSet members = ((RegexTree.Characters) part).listed().get(0, RegexTree.ASCII);
    // A character beyond ASCII is never stepped on, but keeps the states before it alive.
    members.set(RegexTree.ASCII);
    Automaton one = new Automaton();
    int first = one.createState();
    int last = one.createState();
    one.setAccept(last, true);
    for (int from = members.nextSetBit(0), to; from >= 0; from = members.nextSetBit(to)) {
      to = members.nextClearBit(from);
      one.addTransition(first, last, from, to - 1);
    }
    one.finishState();
    return one;
  }
}
