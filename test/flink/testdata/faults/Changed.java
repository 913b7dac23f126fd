package shop;

/** Another version of the class in Faults.java. */
final class Changed {}
