package dev.weir.samples.programs;

/** Prints those of its arguments that name a class the application can load. */
public final class VisibleClasses {
  private VisibleClasses() {}

  public static void main(String[] names) {
    for (String name : names) {
      if (isVisible(name)) {
        System.out.println(name);
      }
    }
  }

  private static boolean isVisible(String name) {
    try {
      Class.forName(name, false, ClassLoader.getSystemClassLoader());
      return true;
    } catch (ClassNotFoundException hidden) {
      return false;
    }
  }
}
