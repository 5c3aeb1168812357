package dev.weir.agent;

import static dev.weir.agent.Attempts.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.annotation.RateLimit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** A limited method does what it did before, whatever its code looks like. */
class BytecodeIT {
  @RateLimit(value = "3/d", key = "global")
  static class Shapes {
    final List<String> steps = new ArrayList<>();

    public static double wide(long a, double b, byte c, float d, char e, boolean f, long[] g) {
      long sum = a + c + e + g[0];
      return f ? sum + b + d : 0;
    }

    public long loopFirst(long n) {
      do {
        n /= 2;
      } while (n > 10);
      return n;
    }

    public String guarded(String number) {
      try {
        return "number " + Integer.parseInt(number);
      } catch (RuntimeException e) {
        return "caught";
      } finally {
        steps.add("finally");
      }
    }

    public synchronized boolean locked(Object other) {
      synchronized (other) {
        return Thread.holdsLock(this) && Thread.holdsLock(other);
      }
    }

    public Object branching(int n) {
      return new StringBuilder(
          switch (n) {
            case 0 -> "none";
            case 1 -> "one";
            default -> "many";
          });
    }

    public void failing() throws IOException {
      throw new IOException("disk");
    }
  }

  private final Shapes shapes = new Shapes();

  @Test
  void wideAndNarrowValuesArriveWhole() {
    Runnable call =
        () ->
            assertThat(Shapes.wide(1L << 40, .5, (byte) -1, .25f, 'A', true, new long[] {2}))
                .isEqualTo((1L << 40) + 66.75);

    assertThat(admitted(call)).isEqualTo(3);
  }

  @Test
  void aLoopAtTheStartIsChargedOnce() {
    assertThat(admitted(() -> assertThat(shapes.loopFirst(1L << 40)).isEqualTo(8))).isEqualTo(3);
  }

  @Test
  void theMethodsOwnHandlersSeeItsExceptionsButNotTheRefusal() {
    assertThat(shapes.guarded("7")).isEqualTo("number 7");
    assertThat(admitted(() -> assertThat(shapes.guarded("x")).isEqualTo("caught"))).isEqualTo(2);
    assertThat(shapes.steps).hasSize(3);
  }

  @Test
  void locksAreHeldInsideAndReleasedAfterARefusal() {
    assertThat(admitted(() -> assertThat(shapes.locked(this)).isTrue())).isEqualTo(3);
    assertThat(Thread.holdsLock(shapes)).isFalse();
  }

  @Test
  void aBranchMayLieBetweenNewAndItsConstructor() {
    assertThat(admitted(() -> assertThat(shapes.branching(1)).hasToString("one"))).isEqualTo(3);
  }

  @Test
  void anExceptionLeavesWithItsOwnStackTrace() {
    assertThatThrownBy(shapes::failing)
        .isInstanceOf(IOException.class)
        .satisfies(e -> assertThat(e.getStackTrace()[0].getMethodName()).isEqualTo("failing"));
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_1, Opcodes.V1_4, Opcodes.V1_5, Opcodes.V1_6})
  void oldClassesWithSubroutinesAndNoFramesAreLimited(int version) throws Exception {
    byte[] bytes = oldClass(version);
    Class<?> type =
        new ClassLoader() {
          Class<?> define() {
            return defineClass("old.Version", bytes, 0, bytes.length);
          }
        }.define();
    IntUnaryOperator next = (IntUnaryOperator) type.getConstructor().newInstance();

    assertThat(admitted(() -> assertThat(next.applyAsInt(version)).isEqualTo(version + 1)))
        .isEqualTo(2);
  }

  /** Its static {@code call} adds one in a subroutine, as {@code finally} was once compiled. */
  private static byte[] oldClass(int version) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String[] interfaces = {"java/util/function/IntUnaryOperator"};
    type.visit(version, Opcodes.ACC_PUBLIC, "old/Version", null, "java/lang/Object", interfaces);

    GeneratorAdapter code = method(type, 0, "void <init>()");
    code.loadThis();
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.returnValue();
    code.endMethod();

    code = method(type, 0, "int applyAsInt(int)");
    code.loadArg(0);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, "old/Version", "call", "(I)I", false);
    code.returnValue();
    code.endMethod();

    code = method(type, Opcodes.ACC_STATIC, "int call(int)");
    Label subroutine = new Label();
    code.visitJumpInsn(Opcodes.JSR, subroutine);
    code.loadArg(0);
    code.returnValue();
    code.mark(subroutine);
    code.visitVarInsn(Opcodes.ASTORE, 1);
    code.iinc(0, 1);
    code.ret(1);
    code.endMethod();
    return type.toByteArray();
  }

  private static GeneratorAdapter method(ClassWriter type, int access, String signature) {
    return new GeneratorAdapter(
        Opcodes.ACC_PUBLIC | access, Method.getMethod(signature), null, null, type);
  }
}
