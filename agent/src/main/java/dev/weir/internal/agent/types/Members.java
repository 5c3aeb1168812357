package dev.weir.internal.agent.types;

import java.util.ArrayList;
import java.util.List;

/** Finds the methods and the attributes that follow the constants in a class file. */
final class Members {
  /** From the start of a field or a method to its attributes. */
  static final int HEADER = 6;

  private static final List<String> ANNOTATIONS =
      List.of("RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations");

  private final ConstantPool pool;
  private final List<Integer> methods = new ArrayList<>();
  private final int classAttributes;

  Members(ConstantPool pool) {
    this.pool = pool;
    int interfaces = pool.end() + 6;
    int fields = interfaces + 2 + 2 * pool.shortAt(interfaces);
    this.classAttributes = list(list(fields, new ArrayList<>()), methods);
  }

  /** The offset of each method. */
  List<Integer> methods() {
    return methods;
  }

  /** The offset of the class's own attributes. */
  int classAttributes() {
    return classAttributes;
  }

  /** Where the content of an attribute starts, in the list at this offset; 0 if there is none. */
  int attribute(int attributes, String name) {
    int at = attributes + 2;
    for (int left = pool.shortAt(attributes); left > 0; left--) {
      if (pool.text(at).equals(name)) {
        return at + 6;
      }
      at += 6 + pool.intAt(at + 2);
    }
    return 0;
  }

  /** The types of the annotations on the class and its methods, and of those inside them. */
  List<String> annotationTypes() {
    List<String> types = new ArrayList<>(0);
    addAnnotations(classAttributes, types);
    for (int method : methods) {
      addAnnotations(method + HEADER, types);
    }
    return types;
  }

  private void addAnnotations(int attributes, List<String> types) {
    for (String kind : ANNOTATIONS) {
      int start = attribute(attributes, kind);
      for (int left = start == 0 ? 0 : pool.shortAt(start), at = start + 2; left > 0; left--) {
        at = annotation(at, types);
      }
    }
  }

  /** Like the two methods below, it gives the offset of what comes next. */
  private int annotation(int start, List<String> types) {
    String descriptor = pool.text(start);
    String type = descriptor.substring(1, descriptor.length() - 1);
    if (!types.contains(type)) {
      types.add(type);
    }
    int at = start + 4;
    for (int left = pool.shortAt(start + 2); left > 0; left--) {
      at = value(at + 2, types);
    }
    return at;
  }

  private int value(int start, List<String> types) {
    return switch (pool.shortAt(start) >> 8) {
      case '@' -> annotation(start + 1, types);
      case 'e' -> start + 5;
      case '[' -> {
        int at = start + 3;
        for (int left = pool.shortAt(start + 1); left > 0; left--) {
          at = value(at, types);
        }
        yield at;
      }
      default -> start + 3;
    };
  }

  private int list(int start, List<Integer> members) {
    int at = start + 2;
    for (int left = pool.shortAt(start); left > 0; left--) {
      members.add(at);
      at += HEADER + 2;
      for (int attributes = pool.shortAt(at - 2); attributes > 0; attributes--) {
        at += 6 + pool.intAt(at + 2);
      }
    }
    return at;
  }
}
