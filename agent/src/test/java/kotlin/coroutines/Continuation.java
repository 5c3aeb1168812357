package kotlin.coroutines;

/** The last parameter of a compiled suspend function. The agent knows it by name. */
public interface Continuation<T> {}
