package dev.weir.agent.programs;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** An agent that loads {@link LoadedEarly}'s classes, and retransforms two before they run. */
public final class EarlierAgent {
  private static Instrumentation instrumentation;

  /** Takes the simple name of a class that nobody is to be able to retransform, if any. */
  public static void premain(String spoiled, Instrumentation given) {
    instrumentation = given;
    LoadedEarly.class.getDeclaredClasses();
    LoadedEarly.proxy();
    if (spoiled != null) {
      given.addTransformer(new FieldAdder(spoiled), true);
    }
  }

  public static void main(String[] arguments)
      throws UnmodifiableClassException, NoSuchMethodException {
    instrumentation.retransformClasses(LoadedEarly.Composed.class, LoadedEarly.proxy().getClass());
    LoadedEarly.main(arguments);
  }

  /** The JVM refuses a retransformation that adds a field. */
  private record FieldAdder(String simpleName) implements ClassFileTransformer {
    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
      if (loaded == null || !name.endsWith("$" + simpleName)) {
        return null;
      }
      ClassWriter type = new ClassWriter(0);
      new ClassReader(bytes).accept(type, 0);
      type.visitField(Opcodes.ACC_PRIVATE, "added", "I", null, null);
      return type.toByteArray();
    }
  }
}
