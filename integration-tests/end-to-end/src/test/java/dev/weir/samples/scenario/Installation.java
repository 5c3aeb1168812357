package dev.weir.samples.scenario;

import dev.weir.samples.harness.Container;
import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Project;
import dev.weir.samples.harness.Server;
import dev.weir.testkit.http.HttpContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One way to run the scenario: a server, the parts of Weir in it, and a JDK. */
record Installation(Container container, Door door, Path jdk) {
  enum Door {
    FILTER,
    AGENT,
    BOTH
  }

  /** On the JDK that runs the tests. */
  Installation(Container container, Door door) {
    this(container, door, Path.of(System.getProperty("java.home")));
  }

  Server start(Path directory) throws IOException {
    String own = Files.readString(Project.SCENARIO_RULES.path());
    String rules = HttpContract.rules() + own.replace("\nlimits:\n", "\n");
    return start(directory, Files.writeString(Files.createTempFile(directory, "", ".yaml"), rules));
  }

  Server start(Path directory, Path rules) throws IOException {
    Jvm jvm = new Jvm().on(jdk);
    return switch (door) {
      case FILTER -> container.startWithFilter(jvm, directory, rules);
      case AGENT -> container.start(jvm.agent(rules), directory);
      case BOTH -> container.startWithFilter(jvm.agent(rules), directory, rules);
    };
  }
}
