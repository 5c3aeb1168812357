package dev.weir.internal.agent.entry;

import java.io.File;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** What {@code -javaagent} calls. */
public final class Premain {
  private static final int JAVA_17_CLASS_FILES = 61;

  private Premain() {}

  /** Hands over to the agent proper, in a class loader of its own. */
  public static void premain(@Nullable String rulesFile, Instrumentation instrumentation)
      throws Exception {
    if (Double.parseDouble(System.getProperty("java.class.version")) < JAVA_17_CLASS_FILES) {
      System.err.println(
          "Weir agent needs Java 17 or newer, and limits nothing on Java "
              + System.getProperty("java.version"));
      return;
    }
    File jar = new File(Premain.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ClassLoader platform =
        (ClassLoader) ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
    new PayloadLoader(jar, platform)
        .loadClass("dev.weir.internal.agent.Agent")
        .getMethod("start", String.class, Instrumentation.class)
        .invoke(null, rulesFile == null ? "" : rulesFile, instrumentation);
  }
}
