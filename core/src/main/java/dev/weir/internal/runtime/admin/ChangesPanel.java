package dev.weir.internal.runtime.admin;

import dev.weir.internal.runtime.fleet.Change;
import dev.weir.internal.support.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What the page shows of the operators' changes. There may be thousands, so it gives the newest
 * few, and a search reaches the others.
 *
 * @param changes with the newest first
 */
record ChangesPanel(List<Change> changes, long now) {
  private static final int ROWS = 20;

  Json toJson(String find) {
    String wanted = find.strip().toLowerCase(Locale.ROOT);
    List<Change> found = changes.stream().filter(change -> holds(change, wanted)).toList();
    return new Json()
        .with("inForce", changes.stream().filter(change -> change.isActive(now)).count())
        .with("active", list(found.stream().filter(change -> change.isActive(now))))
        .with(
            "history",
            list(
                found.stream()
                    .filter(change -> !change.isActive(now))
                    .sorted(Comparator.comparingLong(Change::until).reversed())));
  }

  private Json list(Stream<Change> some) {
    List<Change> all = some.toList();
    return new Json()
        .with("count", all.size())
        .with("rows", all.stream().limit(ROWS).map(change -> change.toJson(now)).toList());
  }

  private static boolean holds(Change change, String wanted) {
    return wanted.isEmpty()
        || Stream.concat(
                Stream.of(change.id(), change.describe(), change.who(), change.reason()),
                change.handles().stream())
            .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(wanted));
  }
}
