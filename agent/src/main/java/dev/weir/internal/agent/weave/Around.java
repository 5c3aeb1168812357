package dev.weir.internal.agent.weave;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AdviceAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Rewrites one method in place, adding no member and no stack frame:
 *
 * <pre>{@code
 * Object exit = Bridge.enter(site, this, arguments);
 * try {
 *   return Bridge.returned(body, exit);
 * } catch (Throwable thrown) {
 *   throw Bridge.threw(thrown, exit);
 * }
 * }</pre>
 *
 * <p>Stack map frames are written by hand, since to compute them would load classes.
 */
final class Around extends AdviceAdapter {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type BOOLEAN = Type.getType(Boolean.class);
  private static final Type BRIDGE = Type.getObjectType(AdviceRegistry.BRIDGE);
  private static final Method ENTER = Method.getMethod("Object enter(int, Object, Object[])");
  private static final Method RETURNED = Method.getMethod("Object returned(Object, Object)");
  private static final Method THREW = Method.getMethod("Throwable threw(Throwable, Object)");
  private static final Object[] THROWN = {"java/lang/Throwable"};

  /** The class of the method, and whether its version has stack map frames. */
  record Owner(String name, boolean framed) {}

  private final Label body = new Label();
  private final Owner owner;
  private final int site;
  private final boolean steers;
  private int exit;

  Around(MethodVisitor next, Owner owner, int access, Pointcut.Target target, int site) {
    super(ASM9, next, access, target.name(), target.descriptor());
    this.owner = owner;
    this.site = site;
    this.steers = target.advice().steers();
  }

  @Override
  protected void onMethodEnter() {
    exit = newLocal(OBJECT);
    loadArgArray();
    dup();
    push(site);
    swap();
    if (isStatic()) {
      push(Type.getObjectType(owner.name()));
    } else {
      loadThis();
    }
    swap();
    invokeStatic(BRIDGE, ENTER);
    storeLocal(exit);
    if (steers) {
      takeArgumentsBack();
      returnIfSkipped();
    } else {
      pop();
    }
    mark(body);
  }

  @Override
  protected void onMethodExit(int opcode) {
    if (opcode == ATHROW) {
      return;
    }
    boolean replacing = steers && opcode == ARETURN;
    if (opcode != ARETURN) {
      visitInsn(ACONST_NULL);
    } else if (!replacing) {
      dup();
    }
    loadLocal(exit);
    invokeStatic(BRIDGE, RETURNED);
    if (replacing) {
      checkCast(getReturnType());
    } else {
      pop();
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    // Declared last, so that the method's own handlers come first.
    Label handler = mark();
    visitTryCatchBlock(body, handler, handler, null);
    frame(new Object[0], THROWN);
    loadLocal(exit);
    invokeStatic(BRIDGE, THREW);
    if (steers) {
      Label rethrow = new Label();
      dup();
      ifNonNull(rethrow);
      returnNothing();
      mark(rethrow);
      frame(new Object[0], THROWN);
    }
    throwException();
    super.visitMaxs(maxStack, maxLocals);
  }

  /** Consumes the array on the stack. */
  private void takeArgumentsBack() {
    Type[] types = getArgumentTypes();
    for (int i = 0; i < types.length; i++) {
      dup();
      push(i);
      arrayLoad(OBJECT);
      unbox(types[i]);
      storeArg(i);
    }
    pop();
  }

  private void returnIfSkipped() {
    Label proceed = new Label();
    loadLocal(exit);
    instanceOf(BOOLEAN);
    ifZCmp(EQ, proceed);
    returnNothing();
    mark(proceed);
    List<Object> locals = new ArrayList<>(isStatic() ? List.of() : List.of(owner.name()));
    for (Type type : getArgumentTypes()) {
      locals.add(inFrame(type));
    }
    frame(locals.toArray(), new Object[0]);
    // The body may begin with a frame of its own, and one instruction cannot have two.
    visitInsn(NOP);
  }

  /** Steering advice is only for methods that return an object or nothing. */
  private void returnNothing() {
    if (getReturnType().getSort() != Type.VOID) {
      visitInsn(ACONST_NULL);
    }
    returnValue();
  }

  private void frame(Object[] locals, Object[] stack) {
    if (owner.framed()) {
      visitFrame(F_NEW, locals.length, locals, stack.length, stack);
    }
  }

  private boolean isStatic() {
    return (methodAccess & ACC_STATIC) != 0;
  }

  private static Object inFrame(Type type) {
    return switch (type.getSort()) {
      case Type.OBJECT, Type.ARRAY -> type.getInternalName();
      case Type.LONG -> LONG;
      case Type.DOUBLE -> DOUBLE;
      case Type.FLOAT -> FLOAT;
      default -> INTEGER;
    };
  }
}
