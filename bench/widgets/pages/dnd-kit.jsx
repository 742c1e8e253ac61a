import { closestCenter, DndContext } from "@dnd-kit/core";
import { arrayMove, SortableContext, useSortable } from "@dnd-kit/sortable";
import { FRUIT } from "./_page.js";
import { mount } from "./_react.jsx";

function Item({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  return (
    <div ref={setNodeRef} style={{ padding: 12, transition, transform: transform && `translateY(${transform.y}px)` }}>
      <button type="button" aria-label={id} {...attributes} {...listeners}>
        ⠿
      </button>{" "}
      {id}
    </div>
  );
}

mount(FRUIT, (items, set) => (
  <DndContext
    collisionDetection={closestCenter}
    onDragEnd={({ active, over }) => set(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)))}
  >
    <SortableContext items={items}>
      {items.map((id) => (
        <Item key={id} id={id} />
      ))}
    </SortableContext>
  </DndContext>
));
