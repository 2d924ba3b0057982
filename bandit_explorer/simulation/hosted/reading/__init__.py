"""How a loaded class is read: the roles of its methods, and the meanings of their parameters."""
