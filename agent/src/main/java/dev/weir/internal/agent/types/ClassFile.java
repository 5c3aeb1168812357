package dev.weir.internal.agent.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** A class file, parsed no further than the questions put to it need. It is for one thread. */
public final class ClassFile {
  private static final int UTF8_TAG = 1;

  /** A text to look for among a class's constants. */
  public static final class Constant {
    private final String text;
    private final byte[] bytes;

    /** Makes one of a name or a descriptor. */
    public Constant(String text) {
      this.text = text;
      this.bytes = text.getBytes(UTF_8);
    }
  }

  private final String name;
  private final ClassLoader loader;
  private final byte[] bytes;
  private @Nullable ClassReader reader;
  private @Nullable Outline outline;

  /** Wraps the bytes of the class with this internal name. */
  public ClassFile(String name, ClassLoader loader, byte[] bytes) {
    this.name = name;
    this.loader = loader;
    this.bytes = bytes;
  }

  /** The internal name, with slashes. */
  public String name() {
    return name;
  }

  /** The loader that defines it. */
  public ClassLoader loader() {
    return loader;
  }

  /** Whether the text is one of its constants, as each name and descriptor that it uses is. */
  public boolean mentions(Constant text) {
    for (String constant : constantsEndingIn(text)) {
      if (constant.equals(text.text)) {
        return true;
      }
    }
    return false;
  }

  /** The constants that end in the text. */
  public List<String> constantsEndingIn(Constant text) {
    ClassReader pool = reader();
    byte[] ending = text.bytes;
    List<String> found = List.of();
    for (int i = 1, count = pool.getItemCount(); i < count; i++) {
      int at = pool.getItem(i);
      int length = at > 0 && bytes[at - 1] == UTF8_TAG ? pool.readUnsignedShort(at) : -1;
      int end = at + 2 + length;
      if (length >= ending.length
          && bytes[end - ending.length] == ending[0]
          && Arrays.equals(bytes, end - ending.length, end, ending, 0, ending.length)) {
        found = new ArrayList<>(found);
        found.add(new String(bytes, at + 2, length, UTF_8));
      }
    }
    return found;
  }

  /** The internal names of its superclass and then its interfaces. */
  public List<String> supertypes() {
    List<String> supertypes = new ArrayList<>(Arrays.asList(reader().getInterfaces()));
    if (reader().getSuperName() != null) {
      supertypes.add(0, reader().getSuperName());
    }
    return supertypes;
  }

  /** Its methods and their annotations. */
  public Outline outline() {
    if (outline == null) {
      outline = OutlineReader.read(reader(), supertypes());
    }
    return outline;
  }

  ClassReader reader() {
    if (reader == null) {
      reader = new ClassReader(bytes);
    }
    return reader;
  }
}
