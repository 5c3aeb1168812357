package dev.weir.internal.agent.types;

import java.io.IOException;
import java.io.InputStream;

/** The agent's own class files, for those that it defines a second time. */
public final class Payload {
  private Payload() {}

  /** The class file of an internal name. */
  public static byte[] classFile(String name) throws ClassNotFoundException {
    try (InputStream in = Payload.class.getResourceAsStream("/" + name + ".classdata")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
