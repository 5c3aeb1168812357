package dev.weir.internal.agent.method;

import java.lang.StackWalker.StackFrame;
import java.util.Optional;

/** Finds the advised method on the stack, so that its advice need hold no class. */
final class AdvisedFrame {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private AdvisedFrame() {}

  /** It must be called from that method's advice. */
  static Optional<StackFrame> find() {
    return STACK.walk(frames -> frames.filter(AdvisedFrame::isApplications).findFirst());
  }

  private static boolean isApplications(StackFrame frame) {
    ClassLoader loader = frame.getDeclaringClass().getClassLoader();
    return loader != null && !loader.equals(AdvisedFrame.class.getClassLoader());
  }
}
