package dev.weir.internal.agent.weave;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.support.Causes;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;

/**
 * Shows the {@link Weaver} the classes that were loaded before it had its pointcuts, such as those
 * of an AOT cache, and those that an earlier agent has loaded.
 */
public final class LoadedClasses {
  private final Instrumentation instrumentation;
  private final Weaver weaver;

  /** Takes a weaver that was added to the instrumentation as one that can retransform. */
  public LoadedClasses(Instrumentation instrumentation, Weaver weaver) {
    this.instrumentation = instrumentation;
    this.weaver = weaver;
  }

  /**
   * Retransforms each class that may have a method to advise, and reports any that the JVM refuses.
   * It may be called again at any time. A call that is under way ends in its method's old body.
   */
  public void weave() {
    List<Class<?>> chosen = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (mayHaveTargets(type)) {
        chosen.add(type);
      }
    }
    if (!chosen.isEmpty()) {
      retransform(chosen);
    }
  }

  /**
   * To read a class's file costs far less than to retransform it. A generated class has no file, so
   * only a retransformation shows what is in it.
   */
  private boolean mayHaveTargets(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    if (loader == null || type.isArray() || type.isHidden()) {
      return false;
    }
    String name = type.getName().replace('.', '/');
    try {
      return weaver.mayChange(name, loader)
          && ClassFile.read(name, loader)
              .map(file -> !weaver.select(file, type.getModule()).isEmpty())
              .orElse(true);
    } catch (RuntimeException | LinkageError unreadable) {
      // The weaver meets the same fault, and reports it.
      return true;
    }
  }

  /**
   * Each retransformation pauses the JVM, so the classes go together. The JVM changes none of them
   * if it refuses one, and does not say which, so that one is found by halving.
   */
  private void retransform(List<Class<?>> types) {
    try {
      instrumentation.retransformClasses(types.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      int half = types.size() / 2;
      if (half == 0) {
        weaver.report(
            types.get(0).getName(),
            "the class was loaded before the agent, and the JVM refuses to change it: "
                + Causes.of(e));
      } else {
        retransform(types.subList(0, half));
        retransform(types.subList(half, types.size()));
      }
    }
  }
}
