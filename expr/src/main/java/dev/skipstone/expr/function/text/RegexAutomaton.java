package dev.skipstone.expr.function.text;

import java.util.ArrayList;
import java.util.Arrays;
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

  private static final int MOST_STATES = 1 << 10;
  private static final int BYTES = 256;

  /** What the table holds in place of a state where a search ends, or can skip ahead. */
  private static final int MATCHED = -1;

  private static final int FAILED = -2;
  private static final int NOT_ASCII = -3;
  private static final int RESTARTED = -4;

  /** For each state's offset plus a byte, the offset of the next state. */
  private final int[] steps;

  private final boolean[] accepts;
  private final boolean needsEnd;
  private final byte[] prefix;

  private RegexAutomaton(CharacterRunAutomaton states, boolean needsEnd, byte[] prefix) {
    this.needsEnd = needsEnd;
    this.prefix = prefix;
    this.steps = new int[states.getSize() * BYTES];
    this.accepts = new boolean[states.getSize()];
    Arrays.fill(steps, NOT_ASCII);
    for (int state = 0; state < accepts.length; state++) {
      accepts[state] = states.isAccept(state);
      for (int letter = 0; letter < RegexTree.ASCII; letter++) {
        int next = states.step(state, letter);
        steps[state * BYTES + letter] =
            next < 0
                ? FAILED
                : states.isAccept(next) && !needsEnd
                    ? MATCHED
                    : next == 0 && skipsAhead() ? RESTARTED : next * BYTES;
      }
    }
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
      Automaton states =
          Operations.removeDeadStates(
              Operations.determinize(Operations.union(branches), MOST_EFFORT));
      return states.getNumStates() > MOST_STATES
          ? null
          : new RegexAutomaton(
              new CharacterRunAutomaton(states), needsEnd, whole ? new byte[0] : tree.prefix());
    } catch (TooComplexToDeterminizeException e) {
      return null;
    }
  }

  /** Whether it finds its own way to where a match could start. */
  boolean skipsAhead() {
    return prefix.length > 0;
  }

  Verdict test(byte[] data, int start, int end) {
    int state = accepts[0] && !needsEnd ? MATCHED : RESTARTED;
    for (int at = start; state == RESTARTED; ) {
      at = Utf8.indexOf(data, at, end, prefix);
      state = at < 0 ? FAILED : 0;
      while (state >= 0 && at < end) {
        state = steps[state + (data[at++] & 0xFF)];
      }
    }
    return state == NOT_ASCII
        ? Verdict.UNKNOWN
        : state == MATCHED || (state >= 0 && accepts[state / BYTES])
            ? Verdict.MATCH
            : Verdict.NO_MATCH;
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
