package dev.weir.internal.agent.weave;

import dev.weir.internal.agent.types.ClassFile;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.util.List;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.implementation.bytecode.assign.TypeCasting;
import net.bytebuddy.implementation.bytecode.assign.primitive.PrimitiveTypeAwareAssigner;
import net.bytebuddy.implementation.bytecode.assign.primitive.VoidAwareAssigner;
import net.bytebuddy.implementation.bytecode.constant.IntegerConstant;

/** Has Byte Buddy copy the {@link Templates} into methods. It adds no member and no stack frame. */
final class Rewriter {
  /** Which templates a method gets. */
  enum Kind {
    PRIMITIVE(Templates.Entry.class, Templates.PrimitiveExit.class),
    OBJECT(Templates.Entry.class, Templates.ObjectExit.class),
    STEERING(Templates.SteeringEntry.class, Templates.ObjectExit.class);

    private final Class<?> entry;
    private final Class<?> exit;

    Kind(Class<?> entry, Class<?> exit) {
      this.entry = entry;
      this.exit = exit;
    }

    static Kind of(Pointcut.Target target) {
      if (target.advice().steers()) {
        return STEERING;
      }
      String descriptor = target.descriptor();
      return descriptor.charAt(descriptor.length() - 2) == ')' ? PRIMITIVE : OBJECT;
    }
  }

  /** A method to advise, and the number of its advice. */
  record Site(String name, String descriptor, Kind kind, int number) {}

  /** The sites of the class that each thread is rewriting, since templates are parsed only once. */
  @SuppressWarnings("ThreadLocalUsage") // there is one instance
  private final ThreadLocal<List<Site>> sites = new ThreadLocal<>();

  private final ClassFileTransformer transformer;

  Rewriter() {
    AsmVisitorWrapper.ForDeclaredMethods methods = new AsmVisitorWrapper.ForDeclaredMethods();
    for (Kind kind : Kind.values()) {
      methods = methods.invokable(method -> number(method, kind) >= 0, advice(kind));
    }
    AsmVisitorWrapper advice = methods;
    this.transformer =
        new DecoratingAgentBuilder()
            .type(AgentBuilder.RawMatcher.Trivial.MATCHING)
            .transform((builder, type, loader, module, domain) -> builder.visit(advice))
            .makeRaw();
  }

  /** The class file with advice around the sites' methods. */
  byte[] rewrite(ClassFile type, List<Site> advised) throws IllegalClassFormatException {
    sites.set(advised);
    try {
      return transformer.transform(type.loader(), type.name(), null, null, type.bytes());
    } finally {
      sites.remove();
    }
  }

  private Advice advice(Kind kind) {
    Advice.OffsetMapping site =
        (type, method, assigner, arguments, sort) ->
            new Advice.OffsetMapping.Target.ForStackManipulation(
                IntegerConstant.forValue(number(method, kind)));
    return Advice.withCustomMapping()
        .bind(Templates.Site.class, site)
        .to(kind.entry, kind.exit)
        .withAssigner(new VoidAwareAssigner(new PrimitiveTypeAwareAssigner(Rewriter::cast)));
  }

  private int number(MethodDescription method, Kind kind) {
    for (Site site : sites.get()) {
      if (site.kind == kind
          && site.name.equals(method.getInternalName())
          && site.descriptor.equals(method.getDescriptor())) {
        return site.number;
      }
    }
    return -1;
  }

  /** Byte Buddy's own casts read the types' class files, which need not exist. */
  private static StackManipulation cast(
      TypeDescription.Generic from, TypeDescription.Generic to, Assigner.Typing typing) {
    TypeDescription target = to.asErasure();
    return target.represents(Object.class) || target.equals(from.asErasure())
        ? StackManipulation.Trivial.INSTANCE
        : TypeCasting.to(target);
  }
}
