package dev.weir.internal.agent.types;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Finds the methods behind lambdas, whose own classes the JVM never shows to an agent. */
public final class Lambdas {
  private static final String FACTORY = "java/lang/invoke/LambdaMetafactory";

  /** A lambda's body, or the method that a method reference names. */
  public record Body(String name, String descriptor) {}

  private Lambdas() {}

  /** The class's own methods that it passes off as an interface's method of this name. */
  public static Set<Body> implementing(String interfaceMethod, ClassFile type) {
    Set<Body> bodies = new HashSet<>();
    MethodVisitor code =
        new MethodVisitor(Opcodes.ASM9) {
          @Override
          public void visitInvokeDynamicInsn(
              String name, String descriptor, Handle bootstrap, Object... arguments) {
            if (name.equals(interfaceMethod)
                && bootstrap.getOwner().equals(FACTORY)
                && arguments[1] instanceof Handle body
                && body.getOwner().equals(type.name())) {
              bodies.add(new Body(body.getName(), body.getDesc()));
            }
          }
        };
    type.reader()
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String signature, String[] thrown) {
                return code;
              }
            },
            ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return bodies;
  }
}
