package dev.weir.internal.agent.method;

import java.lang.StackWalker.StackFrame;

/**
 * The declared return type of one advised method, for each class of result. It must be asked from
 * that method's advice. It is kept with the result's class, so it holds no undeployed application.
 */
final class ReturnType extends ClassValue<Class<?>> {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  @Override
  protected Class<?> computeValue(Class<?> result) {
    String descriptor =
        STACK
            .walk(frames -> frames.filter(ReturnType::isApplications).findFirst())
            .map(StackFrame::getDescriptor)
            .orElse("");
    String name = descriptor.replaceFirst(".*\\)L(.*);", "$1").replace('/', '.');
    try {
      return Class.forName(name, false, result.getClassLoader());
    } catch (ClassNotFoundException | LinkageError notAClassOfItsLoader) {
      return Object.class;
    }
  }

  private static boolean isApplications(StackFrame frame) {
    ClassLoader loader = frame.getDeclaringClass().getClassLoader();
    return loader != null && !loader.equals(ReturnType.class.getClassLoader());
  }
}
