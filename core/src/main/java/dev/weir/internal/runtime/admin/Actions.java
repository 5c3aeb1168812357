package dev.weir.internal.runtime.admin;

import dev.weir.internal.runtime.fleet.Change;
import dev.weir.internal.support.Json;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What the page's forms do. Each method may wait for Redis. */
final class Actions {
  /** The author of a reset whose request names none. */
  private static final String UNNAMED = "the admin page";

  private final AdminView weir;
  private final Inspector inspector;
  private final Operator operator;

  Actions(AdminView weir) {
    this.weir = weir;
    this.inspector = new Inspector(weir);
    this.operator = new Operator(weir);
  }

  Json status(Form form) {
    return toJson(inspector.status(form.one("limit"), form.all("key")));
  }

  /** Gives how the key stands afterwards, and whether there was anything to reset. */
  Json reset(Form form) {
    String who = form.one("who").isBlank() ? UNNAMED : form.one("who");
    KeyStatus before = inspector.reset(form.one("limit"), form.all("key"), who, form.one("reason"));
    return status(form)
        .with("reset", before.stored())
        .with("client", before.client())
        .with("handle", before.handle());
  }

  /** Blocks a key of a limit or, if no limit is named, some addresses. */
  Json block(Form form) {
    boolean confirmed = form.one("confirmed").equals("true");
    return toJson(
        form.one("limit").isEmpty()
            ? operator.block(form.one("addresses").strip(), form.author(), end(form), confirmed)
            : operator.block(
                form.one("limit"), form.all("key"), form.author(), end(form), confirmed));
  }

  Json override(Form form) {
    // A comma between two digits belongs to a number, as in 1,000/h.
    List<String> rates =
        form.all("rate").stream()
            .flatMap(text -> Stream.of(text.split("(?<!\\d),|,(?!\\d)", -1)))
            .map(String::strip)
            .filter(rate -> !rate.isEmpty())
            .toList();
    return toJson(
        operator.override(form.one("limit"), form.all("key"), rates, form.author(), end(form)));
  }

  Json mode(Form form) {
    return toJson(operator.mode(form.one("limit"), form.one("mode"), form.author(), end(form)));
  }

  Json undo(Form form) {
    return toJson(operator.undo(form.one("id"), form.author()));
  }

  private Instant end(Form form) {
    return form.end(Instant.ofEpochMilli(now()));
  }

  private Json toJson(KeyStatus status) {
    return new Json()
        .with("now", now())
        .with("limit", status.rule().name())
        .with("client", status.client())
        .with("handle", status.handle())
        .with("stored", status.stored())
        .with("standings", status.standings().stream().map(Standing::toJson).toList())
        .with("changes", status.changes().stream().map(this::toJson).toList());
  }

  private Json toJson(Change change) {
    return change.toJson(now());
  }

  private long now() {
    return weir.fleet().changes().now();
  }
}
