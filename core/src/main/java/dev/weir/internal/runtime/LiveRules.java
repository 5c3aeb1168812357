package dev.weir.internal.runtime;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.RulesFile;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.yaml.FileText;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The configuration in force, which follows its file. The file's text is compared, since its time
 * and size miss a swapped symlink. A change counts once two looks in a row have found it the same,
 * so that a file is not taken while it is being written.
 */
final class LiveRules {
  private final Configuration first;
  private volatile Configuration current;

  /** What the last look found, and the last finding that was acted on: a text, or why none. */
  private Object seen;

  private Object handled;

  LiveRules(Configuration first) {
    this.first = first;
    this.current = first;
    this.seen = first.origin().<Object>map(Configuration.Origin::text).orElse("");
    this.handled = seen;
  }

  Configuration current() {
    return current;
  }

  /** Looks at the file once. It is for one thread. */
  void poll() {
    first.origin().ifPresent(origin -> poll(origin.file()));
  }

  private void poll(RulesFile file) {
    Object before = seen;
    try {
      seen = file.text().get();
    } catch (RuntimeException e) {
      seen = String.valueOf(e.getMessage());
    }
    if (!seen.equals(before) || seen.equals(handled)) {
      return;
    }
    handled = seen;
    try {
      if (seen instanceof FileText text) {
        apply(text.name(), file.parse(text));
      } else {
        keepOld(seen);
      }
    } catch (RuntimeException e) {
      keepOld(String.valueOf(e.getMessage()));
    }
  }

  private void apply(String name, Configuration next) {
    current = next;
    LOG.info("Weir reloaded {}: {}", name, next.rules());
    if (!next.store().equals(first.store())) {
      LOG.warn("Weir needs a restart to apply the changes under store in {}", name);
    }
    if (!methods(first).containsAll(methods(next))) {
      LOG.warn("Weir needs a restart to limit the methods that {} now names", name);
    }
  }

  private static void keepOld(Object problem) {
    LOG.error("Weir keeps its old rules. {}", problem);
  }

  private static Set<List<String>> methods(Configuration configuration) {
    return configuration.rules().all().stream()
        .flatMap(
            (Rule rule) ->
                rule.scope().methods().stream().map(each -> List.of(rule.name(), each.text())))
        .collect(Collectors.toSet());
  }
}
