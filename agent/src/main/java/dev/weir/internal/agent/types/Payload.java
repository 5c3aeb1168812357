package dev.weir.internal.agent.types;

import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** The agent's own class files, for those that it defines a second time. */
public final class Payload {
  private Payload() {}

  /** The class file of an internal name, with the names in it changed. */
  public static byte[] classFile(String name, Remapper names) throws ClassNotFoundException {
    try (InputStream in = Payload.class.getResourceAsStream("/" + name + ".classdata")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      ClassWriter renamed = new ClassWriter(0);
      new ClassReader(in).accept(new ClassRemapper(renamed, names), 0);
      return renamed.toByteArray();
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
