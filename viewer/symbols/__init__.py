"""Text to name tree: demangling, the C++ name parser, library rules, Eigen formulas."""
