"""What people look at: terminal tables, pictures and pages."""
