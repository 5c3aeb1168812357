package dev.weir.internal.agent.method;

import java.lang.StackWalker.StackFrame;

/**
 * The declared return type of one advised method, for each class of result. It must be asked from
 * that method's advice. It is kept with the result's class, so it holds no undeployed application.
 */
final class ReturnType extends ClassValue<Class<?>> {
  @Override
  protected Class<?> computeValue(Class<?> result) {
    String descriptor = AdvisedFrame.find().map(StackFrame::getDescriptor).orElse("");
    String name = descriptor.replaceFirst(".*\\)L(.*);", "$1").replace('/', '.');
    try {
      return Class.forName(name, false, result.getClassLoader());
    } catch (ClassNotFoundException | LinkageError notAClassOfItsLoader) {
      return Object.class;
    }
  }
}
