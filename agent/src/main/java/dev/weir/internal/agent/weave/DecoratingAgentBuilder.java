package dev.weir.internal.agent.weave;

import dev.weir.internal.agent.types.TypePools;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * An {@link AgentBuilder} that only changes the bodies of methods in a class file. It gives every
 * setting at once, since merely to make the defaults loads much that is then replaced, and prepares
 * to inject classes into the application's loader.
 */
final class DecoratingAgentBuilder extends AgentBuilder.Default {
  DecoratingAgentBuilder() {
    super(
        new ByteBuddy()
            .with(TypeValidation.DISABLED)
            .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
            .with(Implementation.Context.Disabled.Factory.INSTANCE)
            .with(TypePools.READERS)
            .ignore(ElementMatchers.none()),
        Listener.NoOp.INSTANCE,
        // The JVM does not show a transformer the classes that it loads itself.
        CircularityLock.Inactive.INSTANCE,
        new Pools(),
        TypeStrategy.Default.DECORATE,
        LocationStrategy.ForClassLoader.STRONG,
        ClassFileLocator.NoOp.INSTANCE,
        NativeMethodStrategy.Disabled.INSTANCE,
        WarmupStrategy.NoOp.INSTANCE,
        TransformerDecorator.NoOp.INSTANCE,
        InitializationStrategy.NoOp.INSTANCE,
        RedefinitionStrategy.DISABLED,
        RedefinitionStrategy.DiscoveryStrategy.SinglePass.INSTANCE,
        RedefinitionStrategy.BatchAllocator.ForTotal.INSTANCE,
        RedefinitionStrategy.Listener.NoOp.INSTANCE,
        null, // for redefinition, which is off; its type is not accessible
        InjectionStrategy.Disabled.INSTANCE,
        LambdaInstrumentationStrategy.DISABLED,
        DescriptionStrategy.Default.POOL_ONLY,
        FallbackStrategy.Simple.DISABLED,
        ClassFileBufferStrategy.Default.RETAINING,
        InstallationListener.NoOp.INSTANCE,
        RawMatcher.Trivial.NON_MATCHING,
        List.of());
  }

  private static final class Pools implements PoolStrategy {
    @Override
    public TypePool typePool(ClassFileLocator files, @Nullable ClassLoader loader) {
      return TypePools.of(files);
    }

    @Override
    public TypePool typePool(ClassFileLocator files, @Nullable ClassLoader loader, String name) {
      return TypePools.of(files);
    }
  }
}
