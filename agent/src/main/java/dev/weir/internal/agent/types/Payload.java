package dev.weir.internal.agent.types;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.build.RenamingPlugin;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.pool.TypePool;

/** The agent's own class files, for those that it defines in another loader. */
public final class Payload {
  private Payload() {}

  /** The file of a class, whose name has dots. */
  public static byte[] classFile(String name) throws ClassNotFoundException {
    return ClassFile.read(name.replace('.', '/'), Payload.class.getClassLoader())
        .orElseThrow(() -> new ClassNotFoundException(name))
        .bytes();
  }

  /** The file of a class, which refers to one package in place of another. */
  public static byte[] classFile(String name, String from, String to)
      throws ClassNotFoundException {
    byte[] bytes = classFile(name);
    return from.equals(to) ? bytes : Renaming.apply(name, bytes, from, to);
  }

  /** Apart, so that to read a file loads none of Byte Buddy. */
  private static final class Renaming {
    static byte[] apply(String name, byte[] bytes, String from, String to) {
      ClassFileLocator file = ClassFileLocator.Simple.of(name, bytes);
      TypePool pool = TypePools.of(file);
      return new ByteBuddy()
          .with(TypeValidation.DISABLED)
          .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
          .decorate(pool.describe(name).resolve(), file)
          .visit(
              new RenamingPlugin(
                  "^" + Pattern.quote(from) + "(.*)", Matcher.quoteReplacement(to) + "$1"))
          .make(pool)
          .getBytes();
    }
  }
}
