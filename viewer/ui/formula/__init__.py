"""An Eigen formula with its legend, and its operator diagram."""
