import { useRef, useState, type ComponentProps } from 'react';

interface Editing {
  isEditing: boolean;
  editButton: ComponentProps<'button'>;
  stopEditing: () => void;
}

/** Opens a form from a button, and gives the focus back to that button when the form closes. */
export function useEditing(): Editing {
  const [isEditing, setEditing] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  return {
    isEditing,
    editButton: { ref: button, 'aria-expanded': isEditing, onClick: () => setEditing(!isEditing) },
    stopEditing() {
      setEditing(false);
      button.current?.focus();
    },
  };
}
