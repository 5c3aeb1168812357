package dev.weir.internal.spring.method;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/** Finds where a class calls its own limited methods, and so goes around its proxy. */
final class OwnCalls extends ClassVisitor {
  private final Map<GuardedMethod, String> callers = new LinkedHashMap<>();
  private final List<GuardedMethod> limited;
  private final String owner;

  private OwnCalls(Class<?> type, List<GuardedMethod> limited) {
    super(SpringAsmInfo.ASM_VERSION);
    this.limited = limited;
    this.owner = Type.getInternalName(type);
  }

  /** The name of one caller, for each method that has any. */
  static Map<GuardedMethod, String> find(Class<?> type, List<GuardedMethod> limited) {
    if (limited.isEmpty() || holdsItself(type)) {
      return Map.of();
    }
    OwnCalls calls = new OwnCalls(type, limited);
    try (InputStream file = type.getResourceAsStream(ClassUtils.getClassFileName(type))) {
      if (file != null) {
        new ClassReader(file).accept(calls, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      }
    } catch (IOException unreadable) {
      // The limits apply all the same, and the manual warns of such calls.
    }
    return calls.callers;
  }

  /** Such a bean is given its own proxy, in order to call itself through that. */
  private static boolean holdsItself(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .anyMatch(field -> field.getGenericType().getTypeName().contains(type.getName()));
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access,
      String caller,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    if ((access & (Opcodes.ACC_BRIDGE | Opcodes.ACC_STATIC)) != 0) {
      return null;
    }
    return new MethodVisitor(api) {
      @Override
      public void visitMethodInsn(
          int opcode, String target, String name, String called, boolean onInterface) {
        for (GuardedMethod each : limited) {
          if (target.equals(owner)
              && each.method().getName().equals(name)
              && Type.getMethodDescriptor(each.method()).equals(called)) {
            callers.putIfAbsent(each, caller);
          }
        }
      }
    };
  }
}
