package dev.weir.internal.agent.weave;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.types.Payload;
import dev.weir.internal.support.LogThrottle;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Numbers each piece of advice, so that woven code can reach it through the {@link Bridge}. */
public final class AdviceRegistry {
  /** {@code RateLimitAgent} looks for it, to tell whether the agent is active. */
  private static final String BRIDGE = "java.lang.WeirBridge";

  private final IdentityHashMap<Advice, Integer> numbers = new IdentityHashMap<>();
  private final Instrumentation instrumentation;
  private final Field table;
  private Advice[] advice = new Advice[16];

  private AdviceRegistry(Instrumentation instrumentation, Field table) {
    this.instrumentation = instrumentation;
    this.table = table;
  }

  /**
   * Defines the bridge. Opening {@code java.lang} to the agent alone needs no Unsafe, and unlike
   * appending to the boot class path it prints no warning.
   */
  public static AdviceRegistry install(Instrumentation instrumentation)
      throws ReflectiveOperationException {
    open(instrumentation, Object.class.getModule(), Set.of("java.lang"));
    byte[] bytes = Payload.classFile(BRIDGE);
    Class<?> bridge =
        MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup()).defineClass(bytes);

    LogThrottle report = LogThrottle.everyMinute();
    Consumer<Throwable> faults =
        fault -> {
          if (report.due()) {
            LOG.error("Weir failed on a call, and let it through", fault);
          }
        };
    field(bridge, "faults").set(null, faults);
    return new AdviceRegistry(instrumentation, field(bridge, "sites"));
  }

  /** Lets advice, and nobody else, call the getters of arguments that a named module hides. */
  void open(Module advised) {
    if (advised.isNamed()) {
      open(instrumentation, advised, advised.getPackages());
    }
  }

  private static void open(Instrumentation instrumentation, Module module, Set<String> packages) {
    Map<String, Set<Module>> opens = new HashMap<>();
    for (String name : packages) {
      opens.put(name, Set.of(AdviceRegistry.class.getModule()));
    }
    instrumentation.redefineModule(module, Set.of(), Map.of(), opens, Set.of(), Map.of());
  }

  /** The same advice keeps its number, so redeploying an application adds none. */
  synchronized int number(Advice added) {
    Integer number = numbers.get(added);
    if (number == null) {
      number = numbers.size();
      advice = number < advice.length ? advice : Arrays.copyOf(advice, 2 * number);
      advice[number] = added;
      numbers.put(added, number);
      try {
        table.set(null, advice);
      } catch (IllegalAccessException e) {
        throw new LinkageError("the field was made accessible", e);
      }
    }
    return number;
  }

  private static Field field(Class<?> bridge, String name) throws NoSuchFieldException {
    Field field = bridge.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
